<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>app.terzetto.Terzetto</id>
  <name>Terzetto</name>
  <summary>Play 3DO discs, with no BIOS needed</summary>
  <developer id="app.terzetto">
    <name>The Terzetto authors</name>
  </developer>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT AND GPL-3.0-only</project_license>
  <description>
    <p>
      Terzetto emulates the 3DO Interactive Multiplayer. It opens ISO, CUE, CHD and other disc
      images, and comes with a demo disc. It has save states, rewind, picture filters and recording.
    </p>
  </description>
  <launchable type="desktop-id">terzetto.desktop</launchable>
  <provides>
    <binary>terzetto</binary>
    <mediatype>application/x-3do-rom</mediatype>
  </provides>
  <supports>
    <control>keyboard</control>
    <control>pointing</control>
    <control>gamepad</control>
  </supports>
  <content_rating type="oars-1.1"/>
</component>
