import { Commands, type NetService } from '../../net/index.ts';
import { LONGEST_NAME } from '../../net/participant.ts';
import { element } from '../../widgets/dom.ts';
import type { Notices } from './notices.ts';
import type { Passport } from './passport.ts';

/** A field for the user's name, which is remembered once the room has taken it. */
export function nameForm(
  net: NetService,
  passport: Passport,
  notices: Notices,
  saved = (): void => {},
): HTMLFormElement {
  const field = element('input', {
    'aria-label': 'Your name',
    placeholder: 'Your name',
    maxlength: String(LONGEST_NAME),
    autocomplete: 'nickname',
    required: '',
    value: passport.name,
  });
  const form = element('form', {}, field, element('button', { class: 'text' }, 'Save'));
  form.addEventListener('submit', async (event) => {
    event.preventDefault();
    if (!(await notices.attempt(net.command(Commands.rename, field.value)))) return;
    passport.name = field.value = net.me?.name ?? '';
    saved();
  });
  return form;
}
