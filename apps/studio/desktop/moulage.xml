<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-moulage">
    <comment>Moulage project</comment>
    <icon name="moulage"/>
    <glob pattern="*.moulage"/>
    <magic><match type="string" offset="0" value="MOULAGE"/></magic>
  </mime-type>
</mime-info>
