import {
  BufferAttribute,
  BufferGeometry,
  Color,
  DataTexture,
  DoubleSide,
  FrontSide,
  Group,
  InstancedMesh,
  LinearFilter,
  LinearMipmapLinearFilter,
  Matrix4,
  Mesh,
  MeshStandardMaterial,
  PlaneGeometry,
  Quaternion,
  RepeatWrapping,
  SRGBColorSpace,
  Vector3,
} from 'three';
import { mergeGeometries } from 'three/addons/utils/BufferGeometryUtils.js';
import { remember } from '../../../src/files/remember.ts';
import { createEngine, type Material, type Node } from '../../../src/index.ts';
import { growPlant, heightAt, nature, type Plant, type PlantPart, plantsIn } from '../../../src/nature/index.ts';
import { THICKENING, THIN_FROM } from '../../../src/nature/vegetation/draw/foliage.ts';
import { drive } from '../../harness/page.ts';
import { threeStage } from '../../stages/three.ts';
import { flight, GROUND, plantForest } from '../scene.ts';
import type { ForestSettings } from '../settings.ts';

/** In metres. Smaller pages cull more closely, and at this size their draws are still nothing beside their triangles. */
const PAGE = 112;
const GROUND_STEP = 8;
const KINDS = ['broadleaf', 'conifer'] as const;

interface Mipmap {
  width: number;
  height: number;
  data: Uint8Array;
}

function geometryOf({ geometry: { values } }: PlantPart): BufferGeometry {
  const geometry = new BufferGeometry().setIndex([...(values.indices ?? [])]);
  const arrays = {
    position: [values.positions, 3],
    normal: [values.normals, 3],
    uv: [values.uvs, 2],
    color: [values.colors, 4],
  } as const;
  for (const [name, [array, size]] of Object.entries(arrays))
    if (array) geometry.setAttribute(name, new BufferAttribute(array, size));
  return geometry;
}

/** Its mipmaps, with opacity raised in the small ones as our shader raises it. Far leaves would otherwise vanish. */
function thickened(image: Mipmap): Mipmap[] {
  const levels = [image];
  for (
    let { width, height, data } = image;
    width > 1 || height > 1;
    { width, height, data } = levels[levels.length - 1]
  ) {
    const half = { width: Math.max(width >> 1, 1), height: Math.max(height >> 1, 1) };
    const means = new Uint8Array(half.width * half.height * 4).map((_, at) => {
      const [x, y] = [2 * ((at >> 2) % half.width), 2 * Math.floor((at >> 2) / half.width)];
      const read = (right: number, down: number): number =>
        data[(Math.min(y + down, height - 1) * width + Math.min(x + right, width - 1)) * 4 + (at & 3)];
      return (read(0, 0) + read(1, 0) + read(0, 1) + read(1, 1) + 2) >> 2;
    });
    levels.push({ ...half, data: means });
  }
  return levels.map(({ data, ...size }, level) => {
    const gain = 1 + THICKENING * Math.min(Math.max(level - THIN_FROM, 0), 4);
    return { ...size, data: data.map((byte, at) => (at % 4 === 3 ? Math.min(byte * gain, 255) : byte)) };
  });
}

function materialOf({ values }: Material): MeshStandardMaterial {
  const [map, normalMap] = [values.colorMap, values.normalMap].map((use) => {
    const pixels = use?.texture.values.pixels;
    if (!pixels) return null;
    const filtered = { generateMipmaps: true, minFilter: LinearMipmapLinearFilter, magFilter: LinearFilter };
    const wrapped = { wrapS: RepeatWrapping, wrapT: RepeatWrapping, needsUpdate: true };
    return Object.assign(new DataTexture(new Uint8Array(pixels.data), pixels.width, pixels.height), filtered, wrapped);
  });
  if (map) map.colorSpace = SRGBColorSpace;
  if (map && values.alphaMode === 'mask')
    Object.assign(map, { generateMipmaps: false, mipmaps: thickened(map.image as Mipmap) });
  return new MeshStandardMaterial({
    ...{ map, normalMap, vertexColors: true },
    color: new Color(...values.color),
    roughness: values.roughness,
    side: values.doubleSided ? DoubleSide : FrontSide,
    alphaTest: values.alphaMode === 'mask' ? values.alphaCutoff : 0,
  });
}

function groundAbout(land: Node, { x, z }: Vector3, reach: number): Mesh {
  const cells = Math.ceil((2 * reach) / GROUND_STEP);
  const geometry = new PlaneGeometry(2 * reach, 2 * reach, cells, cells).rotateX(-Math.PI / 2).translate(x, 0, z);
  const { position } = geometry.attributes;
  for (let i = 0; i < position.count; i++) position.setY(i, heightAt(land, position.getX(i), position.getZ(i)) ?? 0);
  geometry.computeVertexNormals();
  return new Mesh(geometry, new MeshStandardMaterial({ color: GROUND }));
}

drive<ForestSettings>(async (canvas, settings) => {
  const reach = settings.viewDistance;
  const stage = threeStage(canvas, { eye: [0, 0, 0], target: [0, 0, -1], fov: 60, near: 1, far: reach });
  const { world } = await createEngine({ plugins: [nature()] });
  const { land, wood } = plantForest(world, settings);
  const materials = new Map<Material, MeshStandardMaterial>();
  const shapes = new Map<string, [BufferGeometry, MeshStandardMaterial[]]>();
  const shapeOf = ({ species, form }: Plant): [BufferGeometry, MeshStandardMaterial[]] =>
    remember(shapes, `${species} ${form}`, () => {
      const { parts } = growPlant(KINDS[species], { form }).levels[0];
      const own = parts.map(({ material }) => remember(materials, material, () => materialOf(material)));
      return [mergeGeometries(parts.map(geometryOf), true), own];
    });

  const shown = new Group();
  stage.scene.add(shown);
  let start = 0;
  globalThis.forest = {
    // It is spared all paging, and is given no tree beyond the view distance, even on a page that reaches past that.
    async goTo(metres) {
      start = metres;
      const eye = new Vector3(...flight(land, metres).eye);
      const pages = new Map<string, Plant[]>();
      for (const plant of plantsIn(wood, {
        min: [eye.x - reach, eye.z - reach],
        max: [eye.x + reach, eye.z + reach],
      })) {
        const key = [
          plant.species,
          plant.form,
          ...[0, 2].map((axis) => Math.floor(plant.position[axis] / PAGE)),
        ].join();
        if (eye.distanceTo(new Vector3(...plant.position)) < reach) remember(pages, key, () => []).push(plant);
      }
      shown.clear().add(groundAbout(land, eye, reach));
      for (const plants of pages.values()) {
        const mesh = new InstancedMesh(...shapeOf(plants[0]), plants.length);
        for (const [index, { position, rotation, scale }] of plants.entries())
          mesh.setMatrixAt(
            index,
            new Matrix4().compose(
              new Vector3(...position),
              new Quaternion(...rotation),
              new Vector3().setScalar(scale),
            ),
          );
        mesh.matrixAutoUpdate = false;
        shown.add(mesh);
      }
    },
  };
  return {
    ...stage,
    draw(frame) {
      stage.aim(flight(land, start + frame));
      stage.render();
    },
  };
});
