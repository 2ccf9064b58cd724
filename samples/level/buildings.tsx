<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="buildings" tilewidth="80" tileheight="80" tilecount="4" columns="0">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" type="house">
  <image source="house.png" width="80" height="80"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="8" y="48" width="64" height="29"/>
  </objectgroup>
 </tile>
 <tile id="1" type="tent">
  <image source="tent.png" width="48" height="40"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="5" y="24" width="38" height="12"/>
  </objectgroup>
 </tile>
 <tile id="2" type="menhir">
  <image source="menhir.png" width="16" height="32"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="3" y="23" width="10" height="7"/>
  </objectgroup>
 </tile>
 <tile id="3" type="stone">
  <image source="stone.png" width="16" height="32"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="3" y="23" width="10" height="7"/>
  </objectgroup>
 </tile>
</tileset>
