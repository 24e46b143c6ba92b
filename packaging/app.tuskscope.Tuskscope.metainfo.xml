<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.tuskscope.Tuskscope</id>
  <name>Tuskscope</name>
  <summary>See what PostgreSQL replication and NOTIFY are doing</summary>
  <metadata_license>CC0-1.0</metadata_license>
  <project_license>GPL-3.0-only</project_license>
  <description>
    <p>
      Tuskscope shows the row changes and notifications that a PostgreSQL server sends, as they happen. It charts the
      lag of replication slots, shows what a stuck consumer will get next without moving its slot, and says why a
      subscriber has stopped.
    </p>
  </description>
  <launchable type="desktop-id">tuskscope.desktop</launchable>
  <provides>
    <binary>tuskscope</binary>
    <mediatype>application/x-tuskscope-capture</mediatype>
  </provides>
  <content_rating type="oars-1.1"/>
</component>
