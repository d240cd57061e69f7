export {
  CameraTransition,
  ChaseCamera,
  Driver,
  FirstPersonCamera,
  FlyCamera,
  OrbitCamera,
  Player,
  TourCamera,
  TrackingCamera,
} from './components.ts';
export { cameras } from './plugin.ts';
export { Cameras } from './service.ts';
