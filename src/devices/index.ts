export type {
  AnalogReport,
  ButtonReport,
  DeviceState,
  ForceReport,
  PoseReport,
  Report,
  StatusReport,
} from './reports.ts';
export type { GloveRole, HandRole, Pose, Roles, SensorName, TrackedRole } from './roles.ts';
export { type DeviceSource, DeviceSources } from './source.ts';
