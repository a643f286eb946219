<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/vkfractal/presets">
    <file>astrolabe.vkf</file>
    <file>brocade.vkf</file>
    <file>burning-armada.vkf</file>
    <file>celtic-pebbles.vkf</file>
    <file>compass.vkf</file>
    <file>cubic-lace.vkf</file>
    <file>deep-eye.vkf</file>
    <file>flare-overlay.vkf</file>
    <file>four-winds.vkf</file>
    <file>ink-spirals.vkf</file>
    <file>iris.vkf</file>
    <file>paper-cut.vkf</file>
    <file>peacock.vkf</file>
    <file>pearl-rings.vkf</file>
    <file>quartic-frost.vkf</file>
    <file>rose-window.vkf</file>
    <file>ship-shrine.vkf</file>
    <file>silk-dragon.vkf</file>
    <file>sunflower.vkf</file>
    <file>thorn-garden.vkf</file>
    <file>tricorn-lightning.vkf</file>
    <file>whole-set.vkf</file>
  </gresource>
</gresources>
