// Writes small 3DS and MD2 files.

const packer =
  (Type) =>
  (...values) =>
    Buffer.from(Type.from(values.flat()).buffer);
export const [shorts, longs, floats] = [Uint16Array, Int32Array, Float32Array].map(packer);
export const zeroEnded = (text, length = text.length + 1) => Buffer.from(text.padEnd(length, '\0'), 'latin1');

export function chunk(id, ...parts) {
  const content = Buffer.concat(parts);
  return Buffer.concat([shorts(id), longs(content.length + 6), content]);
}

export function mesh3ds(
  name,
  { vertices, faces = [[0, 1, 2]], axes = [1, 0, 0, 0, 1, 0, 0, 0, 1, 0, 0, 0], ofFaces = [] },
) {
  const list = chunk(0x4120, shorts(faces.length), ...faces.map((corners) => shorts(corners, 0)), ...ofFaces);
  const points = chunk(0x4110, shorts(vertices.length / 3), floats(vertices));
  return chunk(0x4000, zeroEnded(name), chunk(0x4100, points, chunk(0x4160, floats(axes)), list));
}

/** Each key is a frame and then its values. */
export const track = (id, ...keys) =>
  chunk(
    id,
    Buffer.alloc(10),
    longs(keys.length),
    ...keys.flatMap(([frame, ...values]) => [longs(frame), shorts(0), floats(values)]),
  );

export const node3ds = (name, parent, ...parts) =>
  chunk(0xb002, chunk(0xb010, zeroEnded(name), shorts(0, 0, parent)), ...parts);

export const file3ds = (objects, nodes = []) =>
  new Uint8Array(chunk(0x4d4d, chunk(0x0002, longs(3)), chunk(0x3d3d, ...objects), chunk(0xb000, ...nodes)));

/** A blade that spins once and a half about a pivot, on a hub that rises. */
export const ROTOR_3DS = file3ds(
  [mesh3ds('blade', { vertices: [12, 0, 0, 13, 0, 0, 12, 1, 0], axes: [1, 0, 0, 0, 1, 0, 0, 0, 1, 10, 0, 0] })],
  [
    chunk(0xb008, longs(0, 90)),
    node3ds('$$$DUMMY', -1, chunk(0xb011, zeroEnded('hub')), track(0xb020, [0, 0, 0, 0], [90, 0, 0, 6])),
    node3ds(
      'blade',
      0,
      chunk(0xb013, floats(1, 0, 0)),
      track(0xb020, [0, 0, 0, 0]),
      track(0xb021, [0, 0, 0, 0, 1], [90, 3 * Math.PI, 0, 0, -1]),
    ),
  ],
);

/** One triangle that faces up, at a height of its own in each frame. */
export function md2(frames, skin = '') {
  const sections = [
    skin ? zeroEnded(skin, 64) : Buffer.alloc(0),
    shorts(0, 0, 0, 16, 32, 0),
    shorts(0, 1, 2, 0, 1, 2),
    Buffer.concat(
      Object.entries(frames).flatMap(([name, height]) => [
        floats(0.5, 0.5, 1, 0, 0, height),
        zeroEnded(name, 16),
        Buffer.of(0, 0, 0, 0, 0, 2, 0, 0, 2, 0, 0, 0),
      ]),
    ),
    longs(0),
  ];
  const starts = [0, 1, 2, 3, 4, 5].map((count) => 68 + Buffer.concat(sections.slice(0, count)).length);
  const header = longs(8, 64, 64, 52, skin ? 1 : 0, 3, 3, 1, 1, Object.keys(frames).length, starts);
  return new Uint8Array(Buffer.concat([Buffer.from('IDP2'), header, ...sections]));
}
