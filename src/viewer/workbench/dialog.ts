import { button, element } from '../../widgets/dom.ts';

export interface Question<Answer extends string> {
  title: string;
  text: string;
  /** The last is the usual one. Escape answers with none of them. */
  answers: readonly Answer[];
  /** A field, and why what is typed in it will not do. */
  field?: { input: HTMLInputElement; problem(): string | undefined };
}

/** Holds the page until the user has answered. */
export function ask<const Answer extends string>(
  shell: HTMLElement,
  question: Question<Answer>,
): Promise<Answer | undefined> {
  const { title, text, answers, field } = question;
  const problem = element('p', { class: 'problem', role: 'alert' });
  const answer = (chosen: Answer): void => {
    problem.textContent = (chosen === answers.at(-1) && field?.problem()) || '';
    if (!problem.textContent) dialog.close(chosen);
    else Object.assign(field?.input ?? {}, { ariaInvalid: 'true' });
  };
  const buttons = answers.map((one) =>
    button(one === answers.at(-1) ? { class: 'primary' } : { class: 'text' }, () => answer(one), one),
  );
  const dialog = element(
    'dialog',
    { class: 'surface', 'aria-label': title },
    element('h2', {}, title),
    element('p', { class: 'quiet' }, text),
  );
  dialog.append(...(field ? [field.input, problem] : []), element('div', { class: 'answers' }, ...buttons));
  dialog.addEventListener('keydown', (event) => {
    event.stopPropagation();
    if (event.key !== 'Enter' || event.target !== field?.input) return;
    event.preventDefault();
    buttons.at(-1)?.click();
  });
  shell.append(dialog);
  dialog.showModal();
  (field?.input ?? buttons.at(-1))?.focus();
  field?.input.select();
  return new Promise((resolve) => {
    dialog.addEventListener('close', () => {
      dialog.remove();
      resolve(answers.find((one) => one === dialog.returnValue));
    });
  });
}
