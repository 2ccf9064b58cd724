<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="terrain" tilewidth="16" tileheight="16" tilecount="306" columns="18">
 <image source="terrain.png" width="288" height="272"/>
 <tile id="2">
  <animation>
   <frame tileid="2" duration="280"/>
   <frame tileid="90" duration="280"/>
   <frame tileid="91" duration="280"/>
   <frame tileid="92" duration="280"/>
  </animation>
 </tile>
 <tile id="5">
  <animation>
   <frame tileid="5" duration="280"/>
   <frame tileid="93" duration="280"/>
   <frame tileid="94" duration="280"/>
   <frame tileid="95" duration="280"/>
  </animation>
 </tile>
 <tile id="6">
  <animation>
   <frame tileid="6" duration="280"/>
   <frame tileid="96" duration="280"/>
   <frame tileid="97" duration="280"/>
   <frame tileid="98" duration="280"/>
  </animation>
 </tile>
 <tile id="7">
  <animation>
   <frame tileid="7" duration="280"/>
   <frame tileid="99" duration="280"/>
   <frame tileid="100" duration="280"/>
   <frame tileid="101" duration="280"/>
  </animation>
 </tile>
 <tile id="8">
  <animation>
   <frame tileid="8" duration="280"/>
   <frame tileid="102" duration="280"/>
   <frame tileid="103" duration="280"/>
   <frame tileid="104" duration="280"/>
  </animation>
 </tile>
 <tile id="11">
  <animation>
   <frame tileid="11" duration="280"/>
   <frame tileid="105" duration="280"/>
   <frame tileid="106" duration="280"/>
   <frame tileid="107" duration="280"/>
  </animation>
 </tile>
 <tile id="14">
  <animation>
   <frame tileid="14" duration="280"/>
   <frame tileid="108" duration="280"/>
   <frame tileid="109" duration="280"/>
   <frame tileid="110" duration="280"/>
  </animation>
 </tile>
 <tile id="15">
  <animation>
   <frame tileid="15" duration="280"/>
   <frame tileid="111" duration="280"/>
   <frame tileid="112" duration="280"/>
   <frame tileid="113" duration="280"/>
  </animation>
 </tile>
 <tile id="16">
  <animation>
   <frame tileid="16" duration="280"/>
   <frame tileid="114" duration="280"/>
   <frame tileid="115" duration="280"/>
   <frame tileid="116" duration="280"/>
  </animation>
 </tile>
 <tile id="17">
  <animation>
   <frame tileid="17" duration="280"/>
   <frame tileid="117" duration="280"/>
   <frame tileid="118" duration="280"/>
   <frame tileid="119" duration="280"/>
  </animation>
 </tile>
 <tile id="18">
  <animation>
   <frame tileid="18" duration="280"/>
   <frame tileid="120" duration="280"/>
   <frame tileid="121" duration="280"/>
   <frame tileid="122" duration="280"/>
  </animation>
 </tile>
 <tile id="19">
  <animation>
   <frame tileid="19" duration="280"/>
   <frame tileid="123" duration="280"/>
   <frame tileid="124" duration="280"/>
   <frame tileid="125" duration="280"/>
  </animation>
 </tile>
 <tile id="20">
  <animation>
   <frame tileid="20" duration="280"/>
   <frame tileid="126" duration="280"/>
   <frame tileid="127" duration="280"/>
   <frame tileid="128" duration="280"/>
  </animation>
 </tile>
 <tile id="21">
  <animation>
   <frame tileid="21" duration="280"/>
   <frame tileid="129" duration="280"/>
   <frame tileid="130" duration="280"/>
   <frame tileid="131" duration="280"/>
  </animation>
 </tile>
 <tile id="22">
  <animation>
   <frame tileid="22" duration="280"/>
   <frame tileid="132" duration="280"/>
   <frame tileid="133" duration="280"/>
   <frame tileid="134" duration="280"/>
  </animation>
 </tile>
 <tile id="23">
  <animation>
   <frame tileid="23" duration="280"/>
   <frame tileid="135" duration="280"/>
   <frame tileid="136" duration="280"/>
   <frame tileid="137" duration="280"/>
  </animation>
 </tile>
 <tile id="24">
  <animation>
   <frame tileid="24" duration="280"/>
   <frame tileid="138" duration="280"/>
   <frame tileid="139" duration="280"/>
   <frame tileid="140" duration="280"/>
  </animation>
 </tile>
 <tile id="25">
  <animation>
   <frame tileid="25" duration="280"/>
   <frame tileid="141" duration="280"/>
   <frame tileid="142" duration="280"/>
   <frame tileid="143" duration="280"/>
  </animation>
 </tile>
 <tile id="26">
  <animation>
   <frame tileid="26" duration="280"/>
   <frame tileid="144" duration="280"/>
   <frame tileid="145" duration="280"/>
   <frame tileid="146" duration="280"/>
  </animation>
 </tile>
 <tile id="29">
  <animation>
   <frame tileid="29" duration="280"/>
   <frame tileid="147" duration="280"/>
   <frame tileid="148" duration="280"/>
   <frame tileid="149" duration="280"/>
  </animation>
 </tile>
 <tile id="32">
  <animation>
   <frame tileid="32" duration="280"/>
   <frame tileid="150" duration="280"/>
   <frame tileid="151" duration="280"/>
   <frame tileid="152" duration="280"/>
  </animation>
 </tile>
 <tile id="33">
  <animation>
   <frame tileid="33" duration="280"/>
   <frame tileid="153" duration="280"/>
   <frame tileid="154" duration="280"/>
   <frame tileid="155" duration="280"/>
  </animation>
 </tile>
 <tile id="34">
  <animation>
   <frame tileid="34" duration="280"/>
   <frame tileid="156" duration="280"/>
   <frame tileid="157" duration="280"/>
   <frame tileid="158" duration="280"/>
  </animation>
 </tile>
 <tile id="35">
  <animation>
   <frame tileid="35" duration="280"/>
   <frame tileid="159" duration="280"/>
   <frame tileid="160" duration="280"/>
   <frame tileid="161" duration="280"/>
  </animation>
 </tile>
 <tile id="38">
  <animation>
   <frame tileid="38" duration="280"/>
   <frame tileid="162" duration="280"/>
   <frame tileid="163" duration="280"/>
   <frame tileid="164" duration="280"/>
  </animation>
 </tile>
 <tile id="41">
  <animation>
   <frame tileid="41" duration="280"/>
   <frame tileid="165" duration="280"/>
   <frame tileid="166" duration="280"/>
   <frame tileid="167" duration="280"/>
  </animation>
 </tile>
 <tile id="42">
  <animation>
   <frame tileid="42" duration="280"/>
   <frame tileid="168" duration="280"/>
   <frame tileid="169" duration="280"/>
   <frame tileid="170" duration="280"/>
  </animation>
 </tile>
 <tile id="43">
  <animation>
   <frame tileid="43" duration="280"/>
   <frame tileid="171" duration="280"/>
   <frame tileid="172" duration="280"/>
   <frame tileid="173" duration="280"/>
  </animation>
 </tile>
 <tile id="44">
  <animation>
   <frame tileid="44" duration="280"/>
   <frame tileid="174" duration="280"/>
   <frame tileid="175" duration="280"/>
   <frame tileid="176" duration="280"/>
  </animation>
 </tile>
 <tile id="45">
  <animation>
   <frame tileid="45" duration="280"/>
   <frame tileid="177" duration="280"/>
   <frame tileid="178" duration="280"/>
   <frame tileid="179" duration="280"/>
  </animation>
 </tile>
 <tile id="46">
  <animation>
   <frame tileid="46" duration="280"/>
   <frame tileid="180" duration="280"/>
   <frame tileid="181" duration="280"/>
   <frame tileid="182" duration="280"/>
  </animation>
 </tile>
 <tile id="47">
  <animation>
   <frame tileid="47" duration="280"/>
   <frame tileid="183" duration="280"/>
   <frame tileid="184" duration="280"/>
   <frame tileid="185" duration="280"/>
  </animation>
 </tile>
 <tile id="48">
  <animation>
   <frame tileid="48" duration="280"/>
   <frame tileid="186" duration="280"/>
   <frame tileid="187" duration="280"/>
   <frame tileid="188" duration="280"/>
  </animation>
 </tile>
 <tile id="49">
  <animation>
   <frame tileid="49" duration="280"/>
   <frame tileid="189" duration="280"/>
   <frame tileid="190" duration="280"/>
   <frame tileid="191" duration="280"/>
  </animation>
 </tile>
 <tile id="50">
  <animation>
   <frame tileid="50" duration="280"/>
   <frame tileid="192" duration="280"/>
   <frame tileid="193" duration="280"/>
   <frame tileid="194" duration="280"/>
  </animation>
 </tile>
 <tile id="51">
  <animation>
   <frame tileid="51" duration="280"/>
   <frame tileid="195" duration="280"/>
   <frame tileid="196" duration="280"/>
   <frame tileid="197" duration="280"/>
  </animation>
 </tile>
 <tile id="52">
  <animation>
   <frame tileid="52" duration="280"/>
   <frame tileid="198" duration="280"/>
   <frame tileid="199" duration="280"/>
   <frame tileid="200" duration="280"/>
  </animation>
 </tile>
 <tile id="53">
  <animation>
   <frame tileid="53" duration="280"/>
   <frame tileid="201" duration="280"/>
   <frame tileid="202" duration="280"/>
   <frame tileid="203" duration="280"/>
  </animation>
 </tile>
 <tile id="54">
  <animation>
   <frame tileid="54" duration="280"/>
   <frame tileid="204" duration="280"/>
   <frame tileid="205" duration="280"/>
   <frame tileid="206" duration="280"/>
  </animation>
 </tile>
 <tile id="55">
  <animation>
   <frame tileid="55" duration="280"/>
   <frame tileid="207" duration="280"/>
   <frame tileid="208" duration="280"/>
   <frame tileid="209" duration="280"/>
  </animation>
 </tile>
 <tile id="56">
  <animation>
   <frame tileid="56" duration="280"/>
   <frame tileid="210" duration="280"/>
   <frame tileid="211" duration="280"/>
   <frame tileid="212" duration="280"/>
  </animation>
 </tile>
 <tile id="57">
  <animation>
   <frame tileid="57" duration="280"/>
   <frame tileid="213" duration="280"/>
   <frame tileid="214" duration="280"/>
   <frame tileid="215" duration="280"/>
  </animation>
 </tile>
 <tile id="58">
  <animation>
   <frame tileid="58" duration="280"/>
   <frame tileid="216" duration="280"/>
   <frame tileid="217" duration="280"/>
   <frame tileid="218" duration="280"/>
  </animation>
 </tile>
 <tile id="59">
  <animation>
   <frame tileid="59" duration="280"/>
   <frame tileid="219" duration="280"/>
   <frame tileid="220" duration="280"/>
   <frame tileid="221" duration="280"/>
  </animation>
 </tile>
 <tile id="60">
  <animation>
   <frame tileid="60" duration="280"/>
   <frame tileid="222" duration="280"/>
   <frame tileid="223" duration="280"/>
   <frame tileid="224" duration="280"/>
  </animation>
 </tile>
 <tile id="61">
  <animation>
   <frame tileid="61" duration="280"/>
   <frame tileid="225" duration="280"/>
   <frame tileid="226" duration="280"/>
   <frame tileid="227" duration="280"/>
  </animation>
 </tile>
 <tile id="62">
  <animation>
   <frame tileid="62" duration="280"/>
   <frame tileid="228" duration="280"/>
   <frame tileid="229" duration="280"/>
   <frame tileid="230" duration="280"/>
  </animation>
 </tile>
 <tile id="63">
  <animation>
   <frame tileid="63" duration="280"/>
   <frame tileid="231" duration="280"/>
   <frame tileid="232" duration="280"/>
   <frame tileid="233" duration="280"/>
  </animation>
 </tile>
 <tile id="64">
  <animation>
   <frame tileid="64" duration="280"/>
   <frame tileid="234" duration="280"/>
   <frame tileid="235" duration="280"/>
   <frame tileid="236" duration="280"/>
  </animation>
 </tile>
 <tile id="65">
  <animation>
   <frame tileid="65" duration="280"/>
   <frame tileid="237" duration="280"/>
   <frame tileid="238" duration="280"/>
   <frame tileid="239" duration="280"/>
  </animation>
 </tile>
 <tile id="66">
  <animation>
   <frame tileid="66" duration="280"/>
   <frame tileid="240" duration="280"/>
   <frame tileid="241" duration="280"/>
   <frame tileid="242" duration="280"/>
  </animation>
 </tile>
 <tile id="67">
  <animation>
   <frame tileid="67" duration="280"/>
   <frame tileid="243" duration="280"/>
   <frame tileid="244" duration="280"/>
   <frame tileid="245" duration="280"/>
  </animation>
 </tile>
 <tile id="68">
  <animation>
   <frame tileid="68" duration="280"/>
   <frame tileid="246" duration="280"/>
   <frame tileid="247" duration="280"/>
   <frame tileid="248" duration="280"/>
  </animation>
 </tile>
 <tile id="69">
  <animation>
   <frame tileid="69" duration="280"/>
   <frame tileid="249" duration="280"/>
   <frame tileid="250" duration="280"/>
   <frame tileid="251" duration="280"/>
  </animation>
 </tile>
 <tile id="70">
  <animation>
   <frame tileid="70" duration="280"/>
   <frame tileid="252" duration="280"/>
   <frame tileid="253" duration="280"/>
   <frame tileid="254" duration="280"/>
  </animation>
 </tile>
 <tile id="71">
  <animation>
   <frame tileid="71" duration="280"/>
   <frame tileid="255" duration="280"/>
   <frame tileid="256" duration="280"/>
   <frame tileid="257" duration="280"/>
  </animation>
 </tile>
 <tile id="72">
  <animation>
   <frame tileid="72" duration="280"/>
   <frame tileid="258" duration="280"/>
   <frame tileid="259" duration="280"/>
   <frame tileid="260" duration="280"/>
  </animation>
 </tile>
 <tile id="73">
  <animation>
   <frame tileid="73" duration="280"/>
   <frame tileid="261" duration="280"/>
   <frame tileid="262" duration="280"/>
   <frame tileid="263" duration="280"/>
  </animation>
 </tile>
 <tile id="74">
  <animation>
   <frame tileid="74" duration="280"/>
   <frame tileid="264" duration="280"/>
   <frame tileid="265" duration="280"/>
   <frame tileid="266" duration="280"/>
  </animation>
 </tile>
 <tile id="75">
  <animation>
   <frame tileid="75" duration="280"/>
   <frame tileid="267" duration="280"/>
   <frame tileid="268" duration="280"/>
   <frame tileid="269" duration="280"/>
  </animation>
 </tile>
 <tile id="76">
  <animation>
   <frame tileid="76" duration="280"/>
   <frame tileid="270" duration="280"/>
   <frame tileid="271" duration="280"/>
   <frame tileid="272" duration="280"/>
  </animation>
 </tile>
 <tile id="77">
  <animation>
   <frame tileid="77" duration="280"/>
   <frame tileid="273" duration="280"/>
   <frame tileid="274" duration="280"/>
   <frame tileid="275" duration="280"/>
  </animation>
 </tile>
 <tile id="78">
  <animation>
   <frame tileid="78" duration="280"/>
   <frame tileid="276" duration="280"/>
   <frame tileid="277" duration="280"/>
   <frame tileid="278" duration="280"/>
  </animation>
 </tile>
 <tile id="79">
  <animation>
   <frame tileid="79" duration="280"/>
   <frame tileid="279" duration="280"/>
   <frame tileid="280" duration="280"/>
   <frame tileid="281" duration="280"/>
  </animation>
 </tile>
 <tile id="80">
  <animation>
   <frame tileid="80" duration="280"/>
   <frame tileid="282" duration="280"/>
   <frame tileid="283" duration="280"/>
   <frame tileid="284" duration="280"/>
  </animation>
 </tile>
 <tile id="88">
  <animation>
   <frame tileid="88" duration="280"/>
   <frame tileid="285" duration="280"/>
   <frame tileid="286" duration="280"/>
   <frame tileid="287" duration="280"/>
  </animation>
 </tile>
 <tile id="89">
  <animation>
   <frame tileid="89" duration="280"/>
   <frame tileid="288" duration="280"/>
   <frame tileid="289" duration="280"/>
   <frame tileid="290" duration="280"/>
  </animation>
 </tile>
 <wangsets>
  <wangset name="land" type="corner" tile="0">
   <wangcolor name="grass" color="#66ae50" tile="0" probability="1"/>
   <wangcolor name="sand" color="#e2c185" tile="40" probability="1"/>
   <wangcolor name="water" color="#3590bd" tile="80" probability="1"/>
   <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="1" wangid="0,1,0,2,0,1,0,1"/>
   <wangtile tileid="2" wangid="0,1,0,3,0,1,0,1"/>
   <wangtile tileid="3" wangid="0,1,0,1,0,2,0,1"/>
   <wangtile tileid="4" wangid="0,1,0,2,0,2,0,1"/>
   <wangtile tileid="5" wangid="0,1,0,3,0,2,0,1"/>
   <wangtile tileid="6" wangid="0,1,0,1,0,3,0,1"/>
   <wangtile tileid="7" wangid="0,1,0,2,0,3,0,1"/>
   <wangtile tileid="8" wangid="0,1,0,3,0,3,0,1"/>
   <wangtile tileid="9" wangid="0,2,0,1,0,1,0,1"/>
   <wangtile tileid="10" wangid="0,2,0,2,0,1,0,1"/>
   <wangtile tileid="11" wangid="0,2,0,3,0,1,0,1"/>
   <wangtile tileid="12" wangid="0,2,0,1,0,2,0,1"/>
   <wangtile tileid="13" wangid="0,2,0,2,0,2,0,1"/>
   <wangtile tileid="14" wangid="0,2,0,3,0,2,0,1"/>
   <wangtile tileid="15" wangid="0,2,0,1,0,3,0,1"/>
   <wangtile tileid="16" wangid="0,2,0,2,0,3,0,1"/>
   <wangtile tileid="17" wangid="0,2,0,3,0,3,0,1"/>
   <wangtile tileid="18" wangid="0,3,0,1,0,1,0,1"/>
   <wangtile tileid="19" wangid="0,3,0,2,0,1,0,1"/>
   <wangtile tileid="20" wangid="0,3,0,3,0,1,0,1"/>
   <wangtile tileid="21" wangid="0,3,0,1,0,2,0,1"/>
   <wangtile tileid="22" wangid="0,3,0,2,0,2,0,1"/>
   <wangtile tileid="23" wangid="0,3,0,3,0,2,0,1"/>
   <wangtile tileid="24" wangid="0,3,0,1,0,3,0,1"/>
   <wangtile tileid="25" wangid="0,3,0,2,0,3,0,1"/>
   <wangtile tileid="26" wangid="0,3,0,3,0,3,0,1"/>
   <wangtile tileid="27" wangid="0,1,0,1,0,1,0,2"/>
   <wangtile tileid="28" wangid="0,1,0,2,0,1,0,2"/>
   <wangtile tileid="29" wangid="0,1,0,3,0,1,0,2"/>
   <wangtile tileid="30" wangid="0,1,0,1,0,2,0,2"/>
   <wangtile tileid="31" wangid="0,1,0,2,0,2,0,2"/>
   <wangtile tileid="32" wangid="0,1,0,3,0,2,0,2"/>
   <wangtile tileid="33" wangid="0,1,0,1,0,3,0,2"/>
   <wangtile tileid="34" wangid="0,1,0,2,0,3,0,2"/>
   <wangtile tileid="35" wangid="0,1,0,3,0,3,0,2"/>
   <wangtile tileid="36" wangid="0,2,0,1,0,1,0,2"/>
   <wangtile tileid="37" wangid="0,2,0,2,0,1,0,2"/>
   <wangtile tileid="38" wangid="0,2,0,3,0,1,0,2"/>
   <wangtile tileid="39" wangid="0,2,0,1,0,2,0,2"/>
   <wangtile tileid="40" wangid="0,2,0,2,0,2,0,2"/>
   <wangtile tileid="41" wangid="0,2,0,3,0,2,0,2"/>
   <wangtile tileid="42" wangid="0,2,0,1,0,3,0,2"/>
   <wangtile tileid="43" wangid="0,2,0,2,0,3,0,2"/>
   <wangtile tileid="44" wangid="0,2,0,3,0,3,0,2"/>
   <wangtile tileid="45" wangid="0,3,0,1,0,1,0,2"/>
   <wangtile tileid="46" wangid="0,3,0,2,0,1,0,2"/>
   <wangtile tileid="47" wangid="0,3,0,3,0,1,0,2"/>
   <wangtile tileid="48" wangid="0,3,0,1,0,2,0,2"/>
   <wangtile tileid="49" wangid="0,3,0,2,0,2,0,2"/>
   <wangtile tileid="50" wangid="0,3,0,3,0,2,0,2"/>
   <wangtile tileid="51" wangid="0,3,0,1,0,3,0,2"/>
   <wangtile tileid="52" wangid="0,3,0,2,0,3,0,2"/>
   <wangtile tileid="53" wangid="0,3,0,3,0,3,0,2"/>
   <wangtile tileid="54" wangid="0,1,0,1,0,1,0,3"/>
   <wangtile tileid="55" wangid="0,1,0,2,0,1,0,3"/>
   <wangtile tileid="56" wangid="0,1,0,3,0,1,0,3"/>
   <wangtile tileid="57" wangid="0,1,0,1,0,2,0,3"/>
   <wangtile tileid="58" wangid="0,1,0,2,0,2,0,3"/>
   <wangtile tileid="59" wangid="0,1,0,3,0,2,0,3"/>
   <wangtile tileid="60" wangid="0,1,0,1,0,3,0,3"/>
   <wangtile tileid="61" wangid="0,1,0,2,0,3,0,3"/>
   <wangtile tileid="62" wangid="0,1,0,3,0,3,0,3"/>
   <wangtile tileid="63" wangid="0,2,0,1,0,1,0,3"/>
   <wangtile tileid="64" wangid="0,2,0,2,0,1,0,3"/>
   <wangtile tileid="65" wangid="0,2,0,3,0,1,0,3"/>
   <wangtile tileid="66" wangid="0,2,0,1,0,2,0,3"/>
   <wangtile tileid="67" wangid="0,2,0,2,0,2,0,3"/>
   <wangtile tileid="68" wangid="0,2,0,3,0,2,0,3"/>
   <wangtile tileid="69" wangid="0,2,0,1,0,3,0,3"/>
   <wangtile tileid="70" wangid="0,2,0,2,0,3,0,3"/>
   <wangtile tileid="71" wangid="0,2,0,3,0,3,0,3"/>
   <wangtile tileid="72" wangid="0,3,0,1,0,1,0,3"/>
   <wangtile tileid="73" wangid="0,3,0,2,0,1,0,3"/>
   <wangtile tileid="74" wangid="0,3,0,3,0,1,0,3"/>
   <wangtile tileid="75" wangid="0,3,0,1,0,2,0,3"/>
   <wangtile tileid="76" wangid="0,3,0,2,0,2,0,3"/>
   <wangtile tileid="77" wangid="0,3,0,3,0,2,0,3"/>
   <wangtile tileid="78" wangid="0,3,0,1,0,3,0,3"/>
   <wangtile tileid="79" wangid="0,3,0,2,0,3,0,3"/>
   <wangtile tileid="80" wangid="0,3,0,3,0,3,0,3"/>
   <wangtile tileid="81" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="82" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="83" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="84" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="85" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="86" wangid="0,2,0,2,0,2,0,2"/>
   <wangtile tileid="87" wangid="0,2,0,2,0,2,0,2"/>
   <wangtile tileid="88" wangid="0,3,0,3,0,3,0,3"/>
   <wangtile tileid="89" wangid="0,3,0,3,0,3,0,3"/>
  </wangset>
 </wangsets>
</tileset>
