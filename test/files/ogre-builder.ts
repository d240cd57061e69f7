export const TRIANGLE = [
  [0, 0, 0],
  [2, 0, 0],
  [0, 3, 0],
];

export const position = ([x, y, z]) => `<position x="${x}" y="${y}" z="${z}"/>`;

/** Each item is the inside of one vertex. */
export const buffer = (vertices) =>
  `<vertexbuffer>\n${vertices.map((each) => `<vertex>${each}</vertex>\n`).join('')}</vertexbuffer>`;

export const faces = (...list) =>
  `<faces>${list.map((face) => `<face ${face.map((index, i) => `v${i + 1}="${index}"`).join(' ')}/>`).join('\n')}</faces>`;

export const submesh = (material, inside, attributes = '') =>
  `<submesh material="${material}" ${attributes}>${inside}</submesh>`;

/** One right triangle, 2 by 3. */
export const meshXml = (material = 'BaseWhite', points = TRIANGLE) =>
  `<mesh><submeshes>${submesh(material, `${faces([0, 1, 2])}<geometry>${buffer(points.map(position))}</geometry>`)}</submeshes></mesh>`;

export const sceneXml = (nodes, rest = '', attributes = '') =>
  `<scene formatVersion="1.0.0" ${attributes}>\n<nodes>\n${nodes}\n</nodes>${rest}</scene>`;

export const materialScript = (name, pass) => `material ${name}\n{\ntechnique\n{\npass\n{\n${pass}\n}\n}\n}\n`;
