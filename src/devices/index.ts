export { type ConnectOptions, connectDevices } from './bridge/connect.ts';
export { Tracked } from './components.ts';
export { describeDevices } from './file/check.ts';
export type { DevicesDescription, HandDescription, SourceDescription } from './file/description.ts';
export { type LoadDevicesOptions, loadDevices } from './file/load.ts';
export type { DeviceSetup } from './file/setup.ts';
export { devicesOfDisplay } from './file/sgct.ts';
export type { Calibration } from './gloves/calibration.ts';
export { type HandState, Hands, type SavedCalibration } from './gloves/service.ts';
export type { ForceEffect } from './joysticks/effects.ts';
export type { AxisLayout } from './joysticks/layout.ts';
export { Joysticks, type PlayingEffect, type PlayOptions } from './joysticks/service.ts';
export type { HidAvailability } from './local/hid.ts';
export { DrawnHand, SpaceMouseTarget } from './local-components.ts';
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
export { type CapMotion, SpaceMouse } from './spacemouse/service.ts';
export { type OpenDevicesOptions, openDevices } from './station/open.ts';
export { Recorder, type RecorderOptions, Recording } from './station/recording.ts';
export { type Replay, type ReplayOptions, replay } from './station/replay.ts';
