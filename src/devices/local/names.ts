/** The `device` of their reports. Their drivers feed the action map, under names for each control. */
export const [SPACEMOUSE, JOYSTICK, XR_HAND] = ['spacemouse', 'joystick', 'xrHand'];
export const SELF_FEEDING: readonly string[] = [SPACEMOUSE, JOYSTICK, XR_HAND];

/** Between the reports of a frame and the reading of its actions. */
export const BEFORE_ACTIONS = -1.5e9;
