<!-- With no mouse bindings: openbox would hold each click back, and keys could overtake it. -->
<openbox_config xmlns="http://openbox.org/3.4/rc">
  <keyboard><keybind key="A-F4"><action name="Close"/></keybind></keyboard>
  <mouse/>
</openbox_config>
