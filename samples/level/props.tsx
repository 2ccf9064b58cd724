<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="props" tilewidth="16" tileheight="16" tilecount="40" columns="8">
 <image source="props.png" width="128" height="80"/>
 <tile id="8">
  <animation>
   <frame tileid="8" duration="700"/>
   <frame tileid="9" duration="700"/>
  </animation>
 </tile>
 <tile id="10">
  <animation>
   <frame tileid="10" duration="900"/>
   <frame tileid="11" duration="900"/>
  </animation>
 </tile>
 <tile id="13" type="bush">
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="8" width="12" height="7"/>
  </objectgroup>
 </tile>
 <tile id="14" type="bush">
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="8" width="12" height="7"/>
  </objectgroup>
 </tile>
 <tile id="15" type="rock">
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="8" width="12" height="6"/>
  </objectgroup>
 </tile>
 <tile id="17" type="stump">
  <objectgroup draworder="index" id="2">
   <object id="1" x="4" y="9" width="8" height="5"/>
  </objectgroup>
 </tile>
 <tile id="18" type="fence">
  <objectgroup draworder="index" id="2">
   <object id="1" x="6" y="10" width="10" height="5"/>
  </objectgroup>
 </tile>
 <tile id="19" type="fence">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="10" width="16" height="5"/>
  </objectgroup>
 </tile>
 <tile id="20" type="fence">
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="10" width="11" height="5"/>
  </objectgroup>
 </tile>
 <tile id="21" type="sign">
  <objectgroup draworder="index" id="2">
   <object id="1" x="5" y="10" width="6" height="5"/>
  </objectgroup>
 </tile>
 <tile id="22" type="chest">
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="8" width="12" height="6"/>
  </objectgroup>
 </tile>
 <tile id="23" type="barrel">
  <objectgroup draworder="index" id="2">
   <object id="1" x="4" y="8" width="8" height="6"/>
  </objectgroup>
 </tile>
 <tile id="24" type="fire">
  <objectgroup draworder="index" id="2">
   <object id="1" x="3" y="9" width="10" height="6"/>
  </objectgroup>
  <animation>
   <frame tileid="24" duration="130"/>
   <frame tileid="25" duration="130"/>
   <frame tileid="26" duration="130"/>
  </animation>
 </tile>
</tileset>
