<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="trees" tilewidth="48" tileheight="64" tilecount="8" columns="4">
 <tileoffset x="-16" y="0"/>
 <image source="trees.png" width="192" height="128"/>
 <tile id="0" type="tree">
  <objectgroup draworder="index" id="2">
   <object id="1" x="19" y="53" width="10" height="8"/>
  </objectgroup>
 </tile>
 <tile id="1" type="tree">
  <objectgroup draworder="index" id="2">
   <object id="1" x="19" y="53" width="10" height="8"/>
  </objectgroup>
 </tile>
 <tile id="2" type="tree">
  <objectgroup draworder="index" id="2">
   <object id="1" x="19" y="53" width="10" height="8"/>
  </objectgroup>
 </tile>
 <tile id="3" type="tree">
  <objectgroup draworder="index" id="2">
   <object id="1" x="19" y="53" width="10" height="8"/>
  </objectgroup>
 </tile>
 <tile id="4" type="tree">
  <objectgroup draworder="index" id="2">
   <object id="1" x="19" y="53" width="10" height="8"/>
  </objectgroup>
 </tile>
 <tile id="5" type="tree">
  <objectgroup draworder="index" id="2">
   <object id="1" x="19" y="53" width="10" height="8"/>
  </objectgroup>
 </tile>
 <tile id="6" type="tree">
  <objectgroup draworder="index" id="2">
   <object id="1" x="19" y="53" width="10" height="8"/>
  </objectgroup>
 </tile>
 <tile id="7" type="tree">
  <objectgroup draworder="index" id="2">
   <object id="1" x="19" y="53" width="10" height="8"/>
  </objectgroup>
 </tile>
</tileset>
