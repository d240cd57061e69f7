import { Quaternion, Vector3 } from 'three';
import type { ComponentValues } from '../../core/component.ts';
import type { Body } from '../components/index.ts';
import type { Jolt } from '../jolt/runtime.ts';
import type { Solid } from '../solid.ts';
import type { Build } from './actor.ts';

type BodyValues = ComponentValues<typeof Body>;

/** In kilograms. Beyond these, single precision gives out. */
const LIGHTEST = 1e-6;
const HEAVIEST = 1e12;

/** Gives a body that is about to be made its mass, and the inertia of `shape` at that mass. */
export function setMass(
  build: Build,
  settings: Jolt.BodyCreationSettings,
  shape: Jolt.Shape,
  wanted: number | null,
): void {
  const { api, scratch } = build.context.space;
  settings.mOverrideMassProperties = api.EOverrideMassProperties_MassAndInertiaProvided;
  settings.mMassPropertiesOverride = shape.GetMassProperties();
  const properties = settings.mMassPropertiesOverride;
  const isEmpty = shape.GetSubType() === api.EShapeSubType_Empty;
  const given = wanted ?? (isEmpty ? 1 : properties.mMass);
  const mass = given > 0 ? Math.min(Math.max(given, LIGHTEST), HEAVIEST) : 1;
  if (!(given > 0)) build.repaired('a dynamic body needs a mass, so it has been given 1 kg');
  if (isEmpty || !(properties.mMass > 0 && Number.isFinite(properties.mInertia.GetDiagonal3().LengthSq()))) {
    const size = isEmpty ? scratch.xyz(1, 1, 1) : shape.GetLocalBounds().GetSize();
    properties.SetMassAndInertiaOfSolidBox(size, 1e-6);
  }
  properties.ScaleToMass(mass);
}

export function setInertia({ context }: Build, solid: Solid, { inertia, inertiaRotation }: BodyValues): void {
  if (!inertia) return;
  const { scratch } = context.space;
  const inverse = new Vector3(...inertia.map((moment) => (moment > 0 ? 1 / Math.max(moment, 1e-12) : 0)));
  const axes = new Quaternion(...inertiaRotation).normalize();
  solid.body.GetMotionProperties().SetInverseInertia(scratch.vector(inverse), scratch.quat(axes));
}
