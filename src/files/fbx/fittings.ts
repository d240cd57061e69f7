// What a model holds besides a mesh: a light, a camera, levels of detail.
import type { Quat } from '../../core/math.ts';
import type { CameraData, LightData, NodeData } from '../model-data.ts';
import { plainLight } from '../phong/lights.ts';
import type { FbxObject, Properties } from './document.ts';

/** FBX's cameras look along +X, and its lights along -Y. */
const CAMERA_TURN: Quat = [0, -Math.SQRT1_2, 0, Math.SQRT1_2];
const LIGHT_TURN: Quat = [-Math.SQRT1_2, 0, 0, Math.SQRT1_2];
const MILLIMETRES_AN_INCH = 25.4;

function attributeOf(model: FbxObject, type: string): Properties | undefined {
  return (model.parts('NodeAttribute', type)[0] ?? (model.type === type ? model : undefined))?.properties;
}

/** For a child of the model's node, which turns it to face as the engine's do. */
export function fittingOf(model: FbxObject): Pick<NodeData, 'camera' | 'light' | 'rotation'> | undefined {
  const [camera, light] = [attributeOf(model, 'Camera'), attributeOf(model, 'Light')];
  if (camera) return { camera: cameraOf(camera), rotation: [...CAMERA_TURN] };
  if (light && light.number('CastLightOnObject') !== 0) return { light: lightOf(light), rotation: [...LIGHT_TURN] };
}

function cameraOf(lens: Properties): CameraData {
  const [near, far] = [lens.number('NearPlane') ?? 10, lens.number('FarPlane') ?? 4000];
  if (lens.number('CameraProjectionType'))
    return { projection: 'orthographic', near, far, height: (lens.number('OrthoZoom') ?? 1) * 30 };
  const [width, height] = [lens.number('FilmWidth') ?? 0.816, lens.number('FilmHeight') ?? 0.612];
  const degreesOf = (tangent: number) => (Math.atan(tangent) * 360) / Math.PI;
  const stated = lens.number('FieldOfView') ?? 25.115;
  const byApertureMode = [
    lens.number('FieldOfViewY') ?? 40,
    degreesOf((Math.tan((stated * Math.PI) / 360) * height) / width),
    stated,
    degreesOf((height * MILLIMETRES_AN_INCH) / 2 / (lens.number('FocalLength') ?? 34.893)),
  ];
  return { projection: 'perspective', near, far, fov: byApertureMode[lens.number('ApertureMode') ?? 2] };
}

function lightOf(lamp: Properties): LightData {
  const type = (['point', 'directional', 'spot'] as const)[lamp.number('LightType') ?? 0] ?? 'point';
  const outer = lamp.number('OuterAngle') ?? lamp.number('Cone angle') ?? 45;
  const inner = lamp.number('InnerAngle') ?? lamp.number('HotSpot');
  return plainLight(type, lamp.triple('Color') ?? [1, 1, 1], (lamp.number('Intensity') ?? 100) / 100, inner, outer);
}

/** Where each level of a group after the first takes over. Thresholds that are not distances leave the finest on. */
export function levelsOf(model: FbxObject, count: number): NodeData['lod'] {
  const group = attributeOf(model, 'LodGroup');
  if (!group || count < 2) return undefined;
  const stated = Array.from({ length: count - 1 }, (_, level) => group.number(`Thresholds|Level${level}`) ?? 0);
  const areDistances =
    !group.number('ThresholdsUsedAsPercentage') && stated.every((at, i) => at > (stated[i - 1] ?? 0));
  return { distances: areDistances ? stated : stated.map((_, level) => 1e12 * (level + 1)) };
}
