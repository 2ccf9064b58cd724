<objecttypes>
 <objecttype name="Door" color="#a0a0a4">
  <property name="locked" type="bool" default="true"/>
  <property name="sound" type="file" default="strip.png"/>
  <property name="weak" type="int" propertytype="Hits" default="1"/>
 </objecttype>
</objecttypes>
