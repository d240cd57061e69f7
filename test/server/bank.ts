// A scene in which coins go from account to account, and each payment leaves a receipt.
import { Components, defineComponent, field } from 'cyclorama';
import { defineCommand } from 'cyclorama/net';

export const [ACCOUNTS, OPENING] = [8, 1000];
const terms = { from: field.number(), to: field.number(), coins: field.number(), note: field.string() };
const Account = defineComponent('Account', { coins: field.number() });
export const Receipt = defineComponent('Receipt', terms);
export const Pay = defineCommand('pay', field.record({ ...terms, name: field.string() }));
export const plugins = [
  {
    name: 'bank',
    setup(context) {
      for (const type of [Account, Receipt]) context.add(Components, type);
    },
  },
];

export const balancesIn = (world) => world.query(Account).map((node) => node.get(Account).coins);

export const BANK = `import { Components, defineComponent, field } from 'cyclorama';
import { defineCommand, Net } from 'cyclorama/net';
const terms = { from: field.number(), to: field.number(), coins: field.number(), note: field.string() };
const [Account, Receipt] = [defineComponent('Account', { coins: field.number() }), defineComponent('Receipt', terms)];
export const plugins = [{ name: 'bank', setup(context) { context.add(Components, Account); context.add(Components, Receipt); } }];
export default (engine) => {
  const accounts = Array.from({ length: ${ACCOUNTS} }, () => engine.world.spawn({}, Account({ coins: ${OPENING} })));
  const add = (node, coins) => node.set(Account, { coins: node.get(Account).coins + coins });
  engine.get(Net).handle(defineCommand('pay', field.record({ ...terms, name: field.string() })), ({ name, ...paid }) => {
    add(accounts[paid.from], -paid.coins);
    engine.world.spawn({ name }, Receipt(paid));
    add(accounts[paid.to], paid.coins);
  });
};`;
