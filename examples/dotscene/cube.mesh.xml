<mesh>
  <submeshes>
    <submesh material="wood" usesharedvertices="false">
      <faces count="12">
        <face v1="0" v2="2" v3="3"/>
        <face v1="0" v2="3" v3="1"/>
        <face v1="4" v2="5" v3="7"/>
        <face v1="4" v2="7" v3="6"/>
        <face v1="0" v2="1" v3="5"/>
        <face v1="0" v2="5" v3="4"/>
        <face v1="2" v2="6" v3="7"/>
        <face v1="2" v2="7" v3="3"/>
        <face v1="0" v2="4" v3="6"/>
        <face v1="0" v2="6" v3="2"/>
        <face v1="1" v2="3" v3="7"/>
        <face v1="1" v2="7" v3="5"/>
      </faces>
      <geometry vertexcount="8">
        <vertexbuffer positions="true">
          <vertex><position x="-0.5" y="-0.5" z="-0.5"/></vertex>
          <vertex><position x="0.5" y="-0.5" z="-0.5"/></vertex>
          <vertex><position x="-0.5" y="0.5" z="-0.5"/></vertex>
          <vertex><position x="0.5" y="0.5" z="-0.5"/></vertex>
          <vertex><position x="-0.5" y="-0.5" z="0.5"/></vertex>
          <vertex><position x="0.5" y="-0.5" z="0.5"/></vertex>
          <vertex><position x="-0.5" y="0.5" z="0.5"/></vertex>
          <vertex><position x="0.5" y="0.5" z="0.5"/></vertex>
        </vertexbuffer>
      </geometry>
    </submesh>
  </submeshes>
</mesh>
