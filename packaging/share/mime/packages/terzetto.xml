<?xml version="1.0" encoding="UTF-8"?>
<mime-info xmlns="http://www.freedesktop.org/standards/shared-mime-info">
  <mime-type type="application/x-3do-rom">
    <comment>3DO disc image</comment>
    <generic-icon name="media-optical"/>
    <!-- The volume label, in sectors of 2,048 bytes and in raw ones of Mode 1 and Mode 2. -->
    <magic priority="60">
      <match type="string" offset="0" value="\x01ZZZZZ\x01"/>
      <match type="string" offset="16" value="\x01ZZZZZ\x01"/>
      <match type="string" offset="24" value="\x01ZZZZZ\x01"/>
      <!-- In an ECM file, after a record's head of 1 to 3 bytes and the sector's address. -->
      <match type="string" offset="0" value="ECM\x00">
        <match type="string" offset="8:10" value="\x01ZZZZZ\x01"/>
      </match>
    </magic>
    <!-- Lighter than the ordinary ISO's, so that only the label makes a file ours. -->
    <glob pattern="*.iso" weight="50"/>
  </mime-type>
</mime-info>
