<gresources><gresource prefix="/vkfractal/presets"><file>whole.vkf</file></gresource></gresources>
