<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="people" tilewidth="16" tileheight="24" tilecount="72" columns="12" objectalignment="bottom">
 <image source="people.png" width="192" height="144"/>
 <tile id="1">
  <animation>
   <frame tileid="1" duration="130"/>
   <frame tileid="0" duration="130"/>
   <frame tileid="2" duration="130"/>
   <frame tileid="0" duration="130"/>
  </animation>
 </tile>
 <tile id="4">
  <animation>
   <frame tileid="4" duration="130"/>
   <frame tileid="3" duration="130"/>
   <frame tileid="5" duration="130"/>
   <frame tileid="3" duration="130"/>
  </animation>
 </tile>
 <tile id="7">
  <animation>
   <frame tileid="7" duration="130"/>
   <frame tileid="6" duration="130"/>
   <frame tileid="8" duration="130"/>
   <frame tileid="6" duration="130"/>
  </animation>
 </tile>
 <tile id="10">
  <animation>
   <frame tileid="10" duration="130"/>
   <frame tileid="9" duration="130"/>
   <frame tileid="11" duration="130"/>
   <frame tileid="9" duration="130"/>
  </animation>
 </tile>
 <tile id="13">
  <animation>
   <frame tileid="13" duration="130"/>
   <frame tileid="12" duration="130"/>
   <frame tileid="14" duration="130"/>
   <frame tileid="12" duration="130"/>
  </animation>
 </tile>
 <tile id="16">
  <animation>
   <frame tileid="16" duration="130"/>
   <frame tileid="15" duration="130"/>
   <frame tileid="17" duration="130"/>
   <frame tileid="15" duration="130"/>
  </animation>
 </tile>
 <tile id="19">
  <animation>
   <frame tileid="19" duration="130"/>
   <frame tileid="18" duration="130"/>
   <frame tileid="20" duration="130"/>
   <frame tileid="18" duration="130"/>
  </animation>
 </tile>
 <tile id="22">
  <animation>
   <frame tileid="22" duration="130"/>
   <frame tileid="21" duration="130"/>
   <frame tileid="23" duration="130"/>
   <frame tileid="21" duration="130"/>
  </animation>
 </tile>
 <tile id="25">
  <animation>
   <frame tileid="25" duration="130"/>
   <frame tileid="24" duration="130"/>
   <frame tileid="26" duration="130"/>
   <frame tileid="24" duration="130"/>
  </animation>
 </tile>
 <tile id="28">
  <animation>
   <frame tileid="28" duration="130"/>
   <frame tileid="27" duration="130"/>
   <frame tileid="29" duration="130"/>
   <frame tileid="27" duration="130"/>
  </animation>
 </tile>
 <tile id="31">
  <animation>
   <frame tileid="31" duration="130"/>
   <frame tileid="30" duration="130"/>
   <frame tileid="32" duration="130"/>
   <frame tileid="30" duration="130"/>
  </animation>
 </tile>
 <tile id="34">
  <animation>
   <frame tileid="34" duration="130"/>
   <frame tileid="33" duration="130"/>
   <frame tileid="35" duration="130"/>
   <frame tileid="33" duration="130"/>
  </animation>
 </tile>
 <tile id="37">
  <animation>
   <frame tileid="37" duration="130"/>
   <frame tileid="36" duration="130"/>
   <frame tileid="38" duration="130"/>
   <frame tileid="36" duration="130"/>
  </animation>
 </tile>
 <tile id="40">
  <animation>
   <frame tileid="40" duration="130"/>
   <frame tileid="39" duration="130"/>
   <frame tileid="41" duration="130"/>
   <frame tileid="39" duration="130"/>
  </animation>
 </tile>
 <tile id="43">
  <animation>
   <frame tileid="43" duration="130"/>
   <frame tileid="42" duration="130"/>
   <frame tileid="44" duration="130"/>
   <frame tileid="42" duration="130"/>
  </animation>
 </tile>
 <tile id="46">
  <animation>
   <frame tileid="46" duration="130"/>
   <frame tileid="45" duration="130"/>
   <frame tileid="47" duration="130"/>
   <frame tileid="45" duration="130"/>
  </animation>
 </tile>
 <tile id="49">
  <animation>
   <frame tileid="49" duration="130"/>
   <frame tileid="48" duration="130"/>
   <frame tileid="50" duration="130"/>
   <frame tileid="48" duration="130"/>
  </animation>
 </tile>
 <tile id="52">
  <animation>
   <frame tileid="52" duration="130"/>
   <frame tileid="51" duration="130"/>
   <frame tileid="53" duration="130"/>
   <frame tileid="51" duration="130"/>
  </animation>
 </tile>
 <tile id="55">
  <animation>
   <frame tileid="55" duration="130"/>
   <frame tileid="54" duration="130"/>
   <frame tileid="56" duration="130"/>
   <frame tileid="54" duration="130"/>
  </animation>
 </tile>
 <tile id="58">
  <animation>
   <frame tileid="58" duration="130"/>
   <frame tileid="57" duration="130"/>
   <frame tileid="59" duration="130"/>
   <frame tileid="57" duration="130"/>
  </animation>
 </tile>
 <tile id="61">
  <animation>
   <frame tileid="61" duration="130"/>
   <frame tileid="60" duration="130"/>
   <frame tileid="62" duration="130"/>
   <frame tileid="60" duration="130"/>
  </animation>
 </tile>
 <tile id="64">
  <animation>
   <frame tileid="64" duration="130"/>
   <frame tileid="63" duration="130"/>
   <frame tileid="65" duration="130"/>
   <frame tileid="63" duration="130"/>
  </animation>
 </tile>
 <tile id="67">
  <animation>
   <frame tileid="67" duration="130"/>
   <frame tileid="66" duration="130"/>
   <frame tileid="68" duration="130"/>
   <frame tileid="66" duration="130"/>
  </animation>
 </tile>
 <tile id="70">
  <animation>
   <frame tileid="70" duration="130"/>
   <frame tileid="69" duration="130"/>
   <frame tileid="71" duration="130"/>
   <frame tileid="69" duration="130"/>
  </animation>
 </tile>
</tileset>
