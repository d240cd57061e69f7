import {
  attribute,
  cameraViewMatrix,
  float,
  instanceIndex,
  int,
  normalGeometry,
  output,
  positionGeometry,
  positionLocal,
  positionView,
  positionViewDirection,
  screenCoordinate,
  varyingProperty,
  vec2,
  vec3,
  vec4,
} from 'three/tsl';
import {
  BufferAttribute,
  DoubleSide,
  InstancedBufferGeometry,
  MeshStandardNodeMaterial,
  type Node,
  NodeMaterial,
  type TextureNode,
} from 'three/webgpu';
import type { GeometryData } from '../../geometry/geometry.ts';
import type { DrawerTools } from '../../render/drawers/drawer.ts';
import { BRIGHTEST } from '../../render/shading/programs.ts';
import { Particle, type Tables } from './record.ts';
import { Style, type Variant } from './style.ts';

const tint = varyingProperty('vec4', 'vTint');
const finish = varyingProperty('vec4', 'vFinish');
const emissive = varyingProperty('vec3', 'vEmissive');
/** In view space. Zero where the geometry has none. */
const givenNormal = varyingProperty('vec3', 'vGivenNormal');

/** Every mesh gets the same attributes, so that all share their shaders. */
export function meshGeometry({
  positions,
  origin,
  normals,
  uvs,
  colors,
  indices,
}: GeometryData): InstancedBufferGeometry {
  const count = positions.length / 3;
  const geometry = new InstancedBufferGeometry();
  geometry.setAttribute(
    'position',
    new BufferAttribute(
      positions.map((value, at) => value + origin[at % 3]),
      3,
    ),
  );
  geometry.setAttribute('normal', new BufferAttribute(normals ?? new Float32Array(count * 3), 3));
  geometry.setAttribute('uv', new BufferAttribute(uvs ?? new Float32Array(count * 2), 2));
  geometry.setAttribute('color', new BufferAttribute(colors ?? new Float32Array(count * 4).fill(1), 4));
  if (indices) geometry.setIndex(new BufferAttribute(Uint32Array.from(indices), 1));
  return geometry;
}

function placeVertex(tables: Tables, variant: Variant): void {
  const particle = new Particle(tables, variant, int(instanceIndex));
  const shape = particle.style(Style.Shape);
  const aligned = shape.x.greaterThan(0);
  const path = particle
    .path(float(1e-4))
    .mul(1e8)
    .add(vec3(0, 1e-9, 0));
  // An aligned mesh turns about its path, and any other about an axis of its own.
  const ownAxis = vec3(particle.signed(3), particle.signed(4), particle.signed(5)).normalize();
  const axis = aligned.select(vec3(0, 1, 0), ownAxis).toVar();
  const up = aligned.select(path.normalize(), vec3(0, 1, 0)).toVar();
  const right = up
    .cross(vec3(1e-4, 0, 1))
    .normalize()
    .toVar();
  const [cosine, sine] = [particle.angle.cos().toVar(), particle.angle.sin().toVar()];
  const turn = (vector: Node<'vec3'>): Node<'vec3'> => {
    const along = axis.mul(axis.dot(vector)).toVar();
    const spun = vector.sub(along).mul(cosine).add(axis.cross(vector).mul(sine)).add(along).toVar();
    return right.mul(spun.x).add(up.mul(spun.y)).add(right.cross(up).mul(spun.z));
  };
  tint.assign(particle.color.mul(attribute('color', 'vec4')));
  finish.assign(shape);
  emissive.assign(particle.style(Style.Emissive).rgb);
  givenNormal.assign(cameraViewMatrix.mul(vec4(turn(normalGeometry), 0)).xyz);
  positionLocal.assign(particle.position.add(turn(positionGeometry).mul(particle.size)));
}

/** Draws each record as a solid mesh, which fades by dropping pixels. */
export function meshMaterial(tools: DrawerTools, tables: Tables, variant: Variant, image: TextureNode): NodeMaterial {
  const material = variant.lit ? new MeshStandardNodeMaterial() : new NodeMaterial();
  const sample = image.sample(attribute('uv', 'vec2'));
  const noise = screenCoordinate.xy.floor().dot(vec2(0.75487767, 0.56984029)).fract();
  material.setupPosition = () => {
    placeVertex(tables, variant);
    return positionLocal;
  };
  material.side = DoubleSide;
  material.colorNode = vec4(sample.rgb.mul(tint.rgb), 1);
  material.maskNode = tint.a.greaterThan(noise.mul(0.998)).and(sample.a.greaterThanEqual(finish.w));
  material.outputNode = vec4(tools.seen(output.rgb.min(vec3(BRIGHTEST)), positionLocal), Number(!variant.lit));
  if (!(material instanceof MeshStandardNodeMaterial)) return material;
  // A mirror flips the winding, so the side that is seen is found from the eye.
  const face = positionView.dFdx().cross(positionView.dFdy()).normalize();
  const seen = face.mul(face.dot(positionViewDirection).sign());
  const normal = givenNormal.mul(givenNormal.dot(seen).sign()).add(seen.mul(1e-3)).normalize();
  material.normalNode = normal;
  material.roughnessNode = finish.y;
  material.metalnessNode = finish.z;
  material.emissiveNode = emissive.mul(tools.exposure);
  material.setupMaterialLightings = () => tools.lighting(normal);
  return material;
}
