<?xml version="1.0" encoding="UTF-8"?>
<component type="desktop-application">
  <id>$id</id>
  <name>Dictation</name>
  <summary>Type by speaking, offline</summary>
  <metadata_license>MIT</metadata_license>
  <project_license>MIT</project_license>
  <description>
    <p>
      Hold a key and speak: words show as you talk, and land in whichever app has the focus. The
      names and jargon that you list come out right, and no sound leaves your computer.
    </p>
    <ul>
      <li>Spoken punctuation and commands</li>
      <li>Live captions from the microphone or the speakers</li>
      <li>Text and subtitles for recordings, in 99 languages</li>
    </ul>
  </description>
  <launchable type="desktop-id">$id.desktop</launchable>
  <provides>
    <binary>dictation</binary>
  </provides>
  <content_rating type="oars-1.1"/>
  <releases>
    <release version="$version" date="$date"/>
  </releases>
</component>
