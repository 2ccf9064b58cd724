<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="props" tilewidth="112" tileheight="92" tilecount="55" columns="0" objectalignment="bottom">
 <grid orientation="orthogonal" width="1" height="1"/>
 <tile id="0" x="0" y="92" width="48" height="56">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="19" y="46" width="10" height="7"/>
  </objectgroup>
 </tile>
 <tile id="1" x="48" y="92" width="48" height="56">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="19" y="46" width="10" height="7"/>
  </objectgroup>
 </tile>
 <tile id="2" x="96" y="92" width="48" height="56">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="19" y="46" width="10" height="7"/>
  </objectgroup>
 </tile>
 <tile id="3" x="144" y="92" width="48" height="56">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="19" y="46" width="10" height="7"/>
  </objectgroup>
 </tile>
 <tile id="4" x="192" y="92" width="32" height="56">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="12" y="47" width="8" height="7"/>
  </objectgroup>
 </tile>
 <tile id="5" x="222" y="226" width="24" height="20">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="4" y="11" width="16" height="7"/>
  </objectgroup>
 </tile>
 <tile id="6" x="0" y="254" width="24" height="20">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="4" y="11" width="16" height="7"/>
  </objectgroup>
 </tile>
 <tile id="7" x="0" y="0" width="112" height="92">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="6" y="48" width="100" height="40"/>
  </objectgroup>
 </tile>
 <tile id="8" x="112" y="0" width="72" height="72">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="6" y="36" width="60" height="32"/>
  </objectgroup>
 </tile>
 <tile id="9" x="184" y="0" width="72" height="72">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="6" y="36" width="60" height="32"/>
  </objectgroup>
 </tile>
 <tile id="10" x="0" y="188" width="40" height="38">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="3" y="18" width="34" height="16"/>
  </objectgroup>
  <animation>
   <frame tileid="10" duration="160"/>
   <frame tileid="11" duration="160"/>
   <frame tileid="12" duration="160"/>
   <frame tileid="13" duration="160"/>
  </animation>
 </tile>
 <tile id="11" x="40" y="188" width="40" height="38">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="12" x="80" y="188" width="40" height="38">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="13" x="120" y="188" width="40" height="38">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="14" x="180" y="254" width="16" height="13">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="4" width="14" height="7"/>
  </objectgroup>
 </tile>
 <tile id="15" x="76" y="254" width="16" height="15">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="6" width="14" height="7"/>
  </objectgroup>
 </tile>
 <tile id="16" x="92" y="254" width="14" height="15">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="6" width="12" height="7"/>
  </objectgroup>
 </tile>
 <tile id="17" x="106" y="254" width="14" height="14">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="5" width="12" height="7"/>
  </objectgroup>
 </tile>
 <tile id="18" x="42" y="274" width="16" height="11">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="2" width="14" height="7"/>
  </objectgroup>
 </tile>
 <tile id="19" x="196" y="254" width="14" height="13">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="4" width="12" height="7"/>
  </objectgroup>
 </tile>
 <tile id="20" x="70" y="274" width="10" height="9">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="0" width="8" height="7"/>
  </objectgroup>
 </tile>
 <tile id="21" x="120" y="254" width="12" height="14">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="5" width="10" height="7"/>
  </objectgroup>
 </tile>
 <tile id="22" x="58" y="274" width="12" height="10">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="23" x="88" y="274" width="10" height="8">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="24" x="80" y="274" width="8" height="9">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="25" x="98" y="274" width="12" height="8">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="26" x="44" y="254" width="16" height="16">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="10" width="16" height="5"/>
  </objectgroup>
 </tile>
 <tile id="27" x="116" y="226" width="10" height="26">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="20" width="6" height="4"/>
  </objectgroup>
 </tile>
 <tile id="28" x="0" y="148" width="44" height="40">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="3" y="26" width="38" height="11"/>
  </objectgroup>
 </tile>
 <tile id="29" x="0" y="226" width="36" height="28">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="30" x="132" y="254" width="12" height="14">
  <image source="props.png" width="256" height="286"/>
  <animation>
   <frame tileid="30" duration="130"/>
   <frame tileid="31" duration="130"/>
   <frame tileid="32" duration="130"/>
   <frame tileid="33" duration="130"/>
  </animation>
 </tile>
 <tile id="31" x="144" y="254" width="12" height="14">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="32" x="156" y="254" width="12" height="14">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="33" x="168" y="254" width="12" height="14">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="34" x="210" y="254" width="14" height="12">
  <image source="props.png" width="256" height="286"/>
  <animation>
   <frame tileid="34" duration="220"/>
   <frame tileid="35" duration="220"/>
   <frame tileid="36" duration="220"/>
   <frame tileid="37" duration="220"/>
  </animation>
 </tile>
 <tile id="35" x="224" y="254" width="14" height="12">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="36" x="238" y="254" width="14" height="12">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="37" x="0" y="274" width="14" height="12">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="38" x="44" y="148" width="36" height="40">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="26" width="34" height="13"/>
  </objectgroup>
  <animation>
   <frame tileid="38" duration="130"/>
   <frame tileid="39" duration="130"/>
   <frame tileid="40" duration="130"/>
   <frame tileid="41" duration="130"/>
  </animation>
 </tile>
 <tile id="39" x="80" y="148" width="36" height="40">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="40" x="116" y="148" width="36" height="40">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="41" x="152" y="148" width="36" height="40">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="42" x="126" y="226" width="30" height="24">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="2" y="10" width="26" height="11"/>
  </objectgroup>
 </tile>
 <tile id="43" x="160" y="188" width="24" height="38">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="6" width="22" height="30"/>
  </objectgroup>
 </tile>
 <tile id="44" x="198" y="188" width="30" height="34">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="22" width="28" height="10"/>
  </objectgroup>
 </tile>
 <tile id="45" x="156" y="226" width="66" height="24">
  <image source="props.png" width="256" height="286"/>
  <objectgroup draworder="index" id="2">
   <object id="1" x="1" y="9" width="64" height="12"/>
  </objectgroup>
 </tile>
 <tile id="46" x="188" y="148" width="64" height="40">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="47" x="60" y="254" width="16" height="16">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="48" x="24" y="254" width="20" height="18">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="49" x="184" y="188" width="14" height="36">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="50" x="14" y="274" width="28" height="12">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="51" x="36" y="226" width="20" height="28">
  <image source="props.png" width="256" height="286"/>
  <animation>
   <frame tileid="51" duration="240"/>
   <frame tileid="52" duration="240"/>
   <frame tileid="53" duration="240"/>
   <frame tileid="54" duration="240"/>
  </animation>
 </tile>
 <tile id="52" x="56" y="226" width="20" height="28">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="53" x="76" y="226" width="20" height="28">
  <image source="props.png" width="256" height="286"/>
 </tile>
 <tile id="54" x="96" y="226" width="20" height="28">
  <image source="props.png" width="256" height="286"/>
 </tile>
</tileset>
