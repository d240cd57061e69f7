export { type ConnectOptions, connectDevices } from './bridge/connect.ts';
export { Tracked } from './components.ts';
export { type DevicesOptions, devices } from './plugin.ts';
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
export { DeviceEvents, type DeviceLink, Devices, type LabDevice, type OwnReport } from './service.ts';
export { type DeviceSource, DeviceSources } from './source.ts';
