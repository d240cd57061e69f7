/** Runs in the page, so it uses only its arguments. Sets out copies of one shape, each about 20 pixels across. */
export function plantGrove(
  kit,
  { shape = 'beads', surface = {}, scale = [1, 1, 1], tint, perspective, height = 24, copies = 48 },
) {
  const { three, world, Mesh } = kit;
  const random = new kit.Random('grove');
  const parts = { positions: [], normals: [], uvs: [], colors: [], indices: [] };
  const add = (part, color) => {
    const first = parts.positions.length / 3;
    const { position, normal, uv } = part.attributes;
    parts.indices.push(...Array.from(part.index?.array ?? Array(position.count).keys(), (index) => index + first));
    parts.positions.push(...position.array);
    parts.normals.push(...normal.array);
    parts.uvs.push(...uv.array);
    for (let i = 0; i < position.count; i++) parts.colors.push(...color, 1);
  };
  const inBall = (radius) =>
    new three.Vector3(...[0, 1, 2].map(() => random.range(-1, 1))).setLength(radius * Math.cbrt(random.next()));
  const scatter = (part, radius) =>
    part
      .rotateX(random.range(0, 7))
      .rotateY(random.range(0, 7))
      .translate(...inBall(radius));
  const maps = {};
  if (shape === 'crate') add(new three.BoxGeometry(1, 1, 1, 10, 10, 10), [1, 1, 1]);
  if (shape === 'rock') {
    // A ball of loose tiles, which no simplifier can join.
    for (let i = 0; i < 1500; i++) {
      const outward = inBall(1).setLength(0.85);
      add(new three.PlaneGeometry(0.16, 0.16).lookAt(outward).translate(...outward), [1, 1, 1]);
    }
  }
  if (shape === 'bar') {
    for (let i = 0; i < 1500; i++)
      add(
        new three.PlaneGeometry(0.1, 0.1).translate(
          random.range(-0.3, 0.3),
          random.range(-0.2, 0.2),
          random.range(-1, 1),
        ),
        [1, 1, 1],
      );
  }
  if (shape === 'beads') {
    for (let i = 0; i < 400; i++) {
      const bead = scatter(new three.OctahedronGeometry(0.13), 0.85);
      add(bead, bead.attributes.position.getX(0) > 0 ? [0.9, 0.5, 0.2] : [0.2, 0.6, 0.9]);
    }
    add(new three.BoxGeometry(0.25, 1, 0.25).rotateZ(0.6).translate(0.5, -0.7, 0), [1, 1, 1]);
  }
  if (shape === 'leaves') {
    for (let i = 0; i < 600; i++) add(scatter(new three.PlaneGeometry(0.2, 0.2), 0.9), [1, 1, 1]);
    const [leaf, gap] = [
      [120, 220, 70],
      [120, 220, 70, 0],
    ];
    kit.leafImage = kit.image(
      [
        [leaf, gap],
        [leaf, leaf],
      ],
      { mipmaps: false },
    );
    Object.assign(maps, { colorMap: kit.leafImage, alphaMode: 'mask', doubleSided: true });
  }
  const geometry = kit.geometry(parts);
  kit.paint = kit.material({ roughness: 0.8, ...maps, ...surface });
  kit.grove = world.spawn({}, kit.Look(tint ? { tint } : {}));
  for (let i = 0; i < copies; i++) {
    const position = [((i % 8) - 3.5) * 3, (Math.floor(i / 8) - 2.5) * 3, 0];
    const copy = world.spawn({ parent: kit.grove, position, scale }, Mesh({ geometry, material: kit.paint }));
    copy.rotateY(random.range(0, 7));
    copy.rotateX(random.range(0, 7));
  }
  kit.graphics.canvas.style.cssText = 'display:block;width:192px;height:192px';
  kit.camera.setPosition(0, 0, 50);
  const fov = (2 * Math.atan(height / 100) * 180) / Math.PI;
  kit.camera.set(kit.Camera, perspective ? { projection: 'perspective', fov } : { height });
}
