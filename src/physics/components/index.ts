import type { ComponentType } from '../../core/component.ts';
import { Boat } from './boats.ts';
import { Body, Collider, ForceField, PhysicsSettings, Walkable } from './bodies.ts';
import { Character, Gait, Ragdoll } from './characters.ts';
import { Joint } from './joints.ts';
import { SoftBody } from './soft.ts';
import { Vehicle, Wheel } from './vehicles.ts';

export {
  Boat,
  Body,
  Character,
  Collider,
  ForceField,
  Gait,
  Joint,
  PhysicsSettings,
  Ragdoll,
  SoftBody,
  Vehicle,
  Walkable,
  Wheel,
};

/** Those that move by themselves. Without any, the rest have nothing to act on. */
export const MOVERS: readonly ComponentType[] = [Body, Character, SoftBody, Ragdoll];

export const PHYSICS_COMPONENTS: readonly ComponentType[] = [
  ...MOVERS,
  Collider,
  Joint,
  Walkable,
  ForceField,
  PhysicsSettings,
  Gait,
  Vehicle,
  Wheel,
  Boat,
];
