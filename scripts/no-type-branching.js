// An ESLint rule: behaviour that depends on a question type or a template belongs in that type's or template's file.
import { questionTypeNames } from '../src/shared/question-type-names.ts';

/** The last name of an expression such as `type` or `task?.type`. */
function getName(node) {
  if (node.type === 'ChainExpression') return getName(node.expression);
  return node.type === 'MemberExpression' ? node.property.name : node.name;
}

/** Whether `operand` is a question type or a template, and one of `candidates` is a literal name of one. */
function isNameComparison(operand, candidates) {
  const names = candidates.map((node) => node?.value).filter((value) => typeof value === 'string');
  if (getName(operand) === 'template') return names.length > 0;
  return getName(operand) === 'type' && names.some((name) => questionTypeNames.includes(name));
}

export const noTypeBranching = {
  meta: {
    messages: { branch: 'Do not compare a question type or a template. Call a QuestionType method, or read a trait.' },
  },
  create(context) {
    const check = (node, operand, candidates) => {
      if (isNameComparison(operand, candidates)) context.report({ node, messageId: 'branch' });
    };
    return {
      'BinaryExpression[operator=/^[!=]==?$/]'(node) {
        check(node, node.left, [node.right]);
        check(node, node.right, [node.left]);
      },
      SwitchStatement: (node) =>
        check(
          node,
          node.discriminant,
          node.cases.map(({ test }) => test),
        ),
      'CallExpression[callee.property.name="includes"][callee.object.type="ArrayExpression"][arguments.length=1]': (
        node,
      ) => check(node, node.arguments[0], node.callee.object.elements),
    };
  },
};
