<?xml version="1.0" encoding="UTF-8"?>
<gresources>
  <gresource prefix="/org/vkfractal/shaders">
    <file>common/abi.h</file>
    <file>common/buffers.glsl</file>
    <file>common/pixels.h</file>
    <file>fractal/abi.h</file>
    <file>fractal/batch.glsl</file>
    <file>fractal/complex.glsl</file>
    <file>fractal/iterate.glsl</file>
    <file>fractal/measures.glsl</file>
    <file>fractal/points.glsl</file>
    <file>fractal/reference.glsl</file>
    <file>fractal/wide.glsl</file>
    <file>fractal/typed/arithmetic.glsl</file>
    <file>fractal/typed/both-numbers.glsl</file>
    <file>fractal/typed/chart.glsl</file>
    <file>fractal/typed/deep.comp</file>
    <file>fractal/typed/differences.glsl</file>
    <file>fractal/typed/direct.comp</file>
    <file>fractal/typed/elementary.glsl</file>
    <file>fractal/typed/outcome.glsl</file>
    <file>fractal/typed/trail.glsl</file>
    <file>fractal/typed/wide-arithmetic.glsl</file>
  </gresource>
</gresources>
