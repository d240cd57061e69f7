import { join } from 'node:path';
import { expect, test } from 'vitest';
import { folderWith, open, png } from './support.ts';

const MODEL = 'mtllib a.mtl\nv 0 0 0\nv 1 0 0\nv 0 1 0\nvt 0 0\nusemtl m\nf 1/1 2/1 3/1\n';

async function materialOf(library, files = {}) {
  const { meshes, warnings } = await open(join(folderWith({ 'a.obj': MODEL, 'a.mtl': library, ...files }), 'a.obj'));
  return { ...meshes[0].material, warnings };
}

test('colours are sRGB, unless Blender wrote them', async () => {
  expect((await materialOf('newmtl m\nKd 0.5 0 1')).color).toEqual([expect.closeTo(0.214, 3), 0, 1]);
  expect(await materialOf('# Blender 3.4.1 MTL File\nnewmtl m\nKd 0.5 0 1\nNs 250')).toMatchObject({
    color: [0.5, 0, 1],
    roughness: 0.5,
  });
});

test('a sharper highlight is smoother, and no highlight is none', async () => {
  const [dull, sharp] = [await materialOf('newmtl m\nNs 10\nKs 0 0 0'), await materialOf('newmtl m\nNs 500\nKs 1 1 1')];
  // GGX's alpha, the square of roughness, matches a Blinn-Phong exponent of 2 / alpha² - 2.
  expect(2 / dull.roughness ** 4 - 2).toBeCloseTo(10);
  expect(2 / sharp.roughness ** 4 - 2).toBeCloseTo(500);
  expect([dull.specular, sharp.specular]).toEqual([0, 1]);
});

test('the PBR keys', async () => {
  const library =
    'newmtl m\nPr 0.2\nPm 0.3\nPs 0.4\nPc 0.5\nPcr 0.6\naniso 0.7\nanisor 0.25\nNi 1.33\nKe 4 2 0\nmap_Pr r.png\nnorm -bm 2 r.png';
  const material = await materialOf(library, { 'r.png': png([0, 0, 0]) });
  expect(material).toMatchObject({
    roughness: 0.2,
    metallic: 0.3,
    sheenColor: [0.4, 0.4, 0.4],
    clearcoat: 0.5,
    clearcoatRoughness: 0.6,
  });
  expect(material).toMatchObject({
    anisotropy: 0.7,
    anisotropyRotation: Math.PI / 2,
    ior: 1.33,
    normalScale: 2,
    warnings: [],
  });
  expect(material).toMatchObject({ emissive: [1, 0.5, 0], emissiveIntensity: 4 });
  expect(material.normalMap.texture).toBe(material.roughnessMap.texture);
});

test('map options come before a name that may hold spaces and digits', async () => {
  const library = 'newmtl m\nKd 0 0 0\nmap_Kd -blendu on -s 2 3 -o 0.1 0.2 0 -mm 0 1 -clamp on 2 old bricks.png';
  const { colorMap, color } = await materialOf(library, { '2 old bricks.png': png([9, 9, 9]) });
  expect(color).toEqual([1, 1, 1]);
  expect(colorMap.texture.values).toMatchObject({ wrapU: 'clamp', mimeType: 'image/png' });
  // OBJ's (0.5, 0.25) goes to (1.1, 0.95); both are flipped for the engine.
  expect(colorMap.offset[0] + colorMap.scale[0] * 0.5).toBeCloseTo(1.1);
  expect(colorMap.offset[1] + colorMap.scale[1] * (1 - 0.25)).toBeCloseTo(1 - 0.95);
});

test('alpha comes from the colour map or from a map of its own', async () => {
  const files = { 'leaf.png': png([0, 9, 0, 0]), 'mask.png': png([9, 9, 9]) };
  expect(await materialOf('newmtl m\nmap_Kd leaf.png\nmap_d leaf.png', files)).toMatchObject({
    alphaMode: 'blend',
    opacityMap: null,
  });
  expect(await materialOf('newmtl m\nmap_Kd leaf.png', files)).toMatchObject({ alphaMode: 'mask' });
  expect((await materialOf('newmtl m\nmap_d mask.png', files)).opacityMap.texture.values.name).toBe('mask.png');
});

test('a bump map is heights, unless it is named as normals', async () => {
  const files = { 'wall.png': png([0, 0, 0]), 'wall_normal.png': png([0, 0, 0]) };
  expect(await materialOf('newmtl m\nbump -bm 0.3 wall.png', files)).toMatchObject({ normalMap: null, bumpScale: 0.3 });
  expect((await materialOf('newmtl m\nmap_Bump wall_normal.png', files)).normalMap).not.toBeNull();
});

test('a library reads the same in UTF-16, with CR, commas, continuations and any case', async () => {
  const material = await materialOf(Buffer.from('\ufeffNEWMTL M\r\tkd 1,0 \\\r0 0 # red\rD 0,5\r', 'utf16le'));
  expect(material).toMatchObject({ color: [1, 0, 0], opacity: 0.5, warnings: [] });
});

test('a bad value or image is a warning that names it', async () => {
  const { warnings, color } = await materialOf('newmtl m\nKd 1 0\nmap_Kd notes.png\nmap_Ke gone.png', {
    'notes.png': 'text',
  });
  expect(color).toEqual([0.8, 0.8, 0.8]);
  expect(warnings.join('\n')).toMatch(/a\.mtl, line 2: "1 0" is not a colour/);
  expect(warnings.join('\n')).toMatch(/"notes\.png" is not a known image/);
  expect(warnings.join('\n')).toMatch(/"gone\.png" was not found/);
});

test('one line may list several libraries, and a renamed one is found by the name of the model', async () => {
  const listed = folderWith({
    'a.obj': MODEL.replace('a.mtl', 'one.mtl two 2.mtl'),
    'one.mtl': '',
    'two 2.mtl': 'newmtl m\nd 0.5',
  });
  expect(await open(join(listed, 'a.obj'))).toMatchObject({ warnings: [], meshes: [{ material: { opacity: 0.5 } }] });
  const renamed = folderWith({ 'b.obj': MODEL, 'b.mtl': 'newmtl m\nd 0.5' });
  expect((await open(join(renamed, 'b.obj'))).meshes[0].material.opacity).toBe(0.5);
});

test('names in an old code page stay distinct', async () => {
  // "Red" and "blue" in GBK, which are not valid UTF-8.
  const [red, blue] = ['\xba\xec', '\xc0\xb6'];
  const folder = folderWith({
    'a.obj': Buffer.from(`${MODEL.replace('usemtl m', `usemtl ${red}`)}usemtl ${blue}\nf 1 2 3\n`, 'latin1'),
    'a.mtl': Buffer.from(`newmtl ${red}\nKd 1 0 0\nnewmtl ${blue}\nKd 0 0 1\n`, 'latin1'),
  });
  const { meshes } = await open(join(folder, 'a.obj'));
  expect(meshes.map(({ material }) => String(material.color))).toEqual(['1,0,0', '0,0,1']);
});
