<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="crystal" tilewidth="32" tileheight="32" tilecount="4" columns="4" objectalignment="bottom">
 <image source="crystal.png" width="128" height="32"/>
 <tile id="0">
  <objectgroup draworder="index" id="2">
   <object id="1" x="8" y="20" width="16" height="8"/>
  </objectgroup>
  <animation>
   <frame tileid="0" duration="280"/>
   <frame tileid="1" duration="280"/>
   <frame tileid="2" duration="280"/>
   <frame tileid="3" duration="280"/>
  </animation>
 </tile>
</tileset>
