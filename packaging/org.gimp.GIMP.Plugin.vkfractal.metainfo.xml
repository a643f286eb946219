<?xml version="1.0" encoding="UTF-8"?>
<component type="addon">
  <id>org.gimp.GIMP.Plugin.vkfractal</id>
  <extends>org.gimp.GIMP</extends>
  <name>vkfractal</name>
  <summary>Deep-zoom fractal layers and low-poly art, computed with Vulkan</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-or-later</project_license>
  <description>
    <p>
      Explore a fractal in a live preview, zoom as deep as you like, color it with any GIMP gradient, and reopen
      the layer later to edit it, or apply it as a live filter. A second filter redraws any layer as triangles that follow its edges.
    </p>
    <p>Both run on the graphics card, or on the processor where there is none.</p>
  </description>
  <keywords>
    <keyword>fractal</keyword>
    <keyword>Mandelbrot</keyword>
    <keyword>low poly</keyword>
    <keyword>Delaunay</keyword>
  </keywords>
  <provides>
    <binary>vkfractal</binary>
    <binary>vkfractal-lowpoly</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="0.1.0" date="2026-12-25"/>
  </releases>
</component>
