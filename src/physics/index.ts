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
} from './components/index.ts';
export { type PhysicsOptions, physics } from './plugin.ts';
export {
  type BoatState,
  type CastHit,
  type CastOptions,
  type CastShape,
  type CharacterState,
  Physics,
  type PhysicsSnapshot,
  type PhysicsStatistics,
  type PhysicsWorld,
} from './service.ts';
