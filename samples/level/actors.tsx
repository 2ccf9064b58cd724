<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="actors" tilewidth="32" tileheight="32" tilecount="15" columns="3" objectalignment="bottom">
 <image source="actors.png" width="96" height="160"/>
 <tile id="0" type="stand_down"/>
 <tile id="1" type="walk_down">
  <animation>
   <frame tileid="1" duration="130"/>
   <frame tileid="0" duration="130"/>
   <frame tileid="2" duration="130"/>
   <frame tileid="0" duration="130"/>
  </animation>
 </tile>
 <tile id="3" type="stand_right"/>
 <tile id="4" type="walk_right">
  <animation>
   <frame tileid="4" duration="130"/>
   <frame tileid="3" duration="130"/>
   <frame tileid="5" duration="130"/>
   <frame tileid="3" duration="130"/>
  </animation>
 </tile>
 <tile id="6" type="stand_up"/>
 <tile id="7" type="walk_up">
  <animation>
   <frame tileid="7" duration="130"/>
   <frame tileid="6" duration="130"/>
   <frame tileid="8" duration="130"/>
   <frame tileid="6" duration="130"/>
  </animation>
 </tile>
 <tile id="9">
  <animation>
   <frame tileid="9" duration="220"/>
   <frame tileid="10" duration="220"/>
   <frame tileid="9" duration="220"/>
   <frame tileid="11" duration="220"/>
  </animation>
 </tile>
 <tile id="12">
  <animation>
   <frame tileid="12" duration="160"/>
   <frame tileid="13" duration="160"/>
   <frame tileid="12" duration="160"/>
   <frame tileid="14" duration="160"/>
  </animation>
 </tile>
</tileset>
