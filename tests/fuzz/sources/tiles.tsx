<?xml version="1.0" encoding="UTF-8"?>
<tileset version="1.10" name="tiles" tilewidth="8" tileheight="8" tilecount="16" columns="4">
 <transformations hflip="1" vflip="0" rotate="1" preferuntransformed="1"/>
 <image source="tiles.png" trans="ff00ff" width="32" height="32"/>
 <tile id="1" type="Crate" probability="0.5">
  <properties><property name="cost" type="int" value="3"/></properties>
  <objectgroup draworder="index" id="2">
   <object id="1" x="0" y="8"><polygon points="0,0 8,-8 8,0 4,-1"/></object>
   <object id="2" x="1" y="1" width="3" height="2"><ellipse/></object>
  </objectgroup>
 </tile>
 <tile id="2">
  <properties><property name="one_way" type="bool" value="true"/></properties>
  <animation><frame tileid="2" duration="100"/><frame tileid="14" duration="50"/></animation>
 </tile>
 <wangsets>
  <wangset name="land" type="corner" tile="-1">
   <wangcolor name="sand" color="#c8b478" tile="0" probability="1"/>
   <wangcolor name="grass" color="#3c9646" tile="15" probability="0.5"/>
   <wangtile tileid="0" wangid="0,1,0,1,0,1,0,1"/>
   <wangtile tileid="1" wangid="0,1,0,1,0,1,0,2"/>
   <wangtile tileid="2" wangid="0,2,0,1,0,1,0,1"/>
   <wangtile tileid="3" wangid="0,2,0,1,0,1,0,2"/>
   <wangtile tileid="4" wangid="0,1,0,1,0,2,0,1"/>
   <wangtile tileid="5" wangid="0,1,0,1,0,2,0,2"/>
   <wangtile tileid="7" wangid="0,2,0,1,0,2,0,2"/>
   <wangtile tileid="8" wangid="0,1,0,2,0,1,0,1"/>
   <wangtile tileid="9" wangid="0,1,0,2,0,1,0,2"/>
   <wangtile tileid="10" wangid="0,2,0,2,0,1,0,1"/>
   <wangtile tileid="11" wangid="0,2,0,2,0,1,0,2"/>
   <wangtile tileid="12" wangid="0,1,0,2,0,2,0,1"/>
   <wangtile tileid="13" wangid="0,1,0,2,0,2,0,2"/>
   <wangtile tileid="14" wangid="0,2,0,2,0,2,0,1"/>
   <wangtile tileid="15" wangid="0,2,0,2,0,2,0,2"/>
  </wangset>
 </wangsets>
</tileset>
