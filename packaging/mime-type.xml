<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-tuskscope-capture">
    <comment>Tuskscope capture</comment>
    <icon name="tuskscope"/>
    <glob pattern="*.tusk"/>
  </mime-type>
</mime-info>
