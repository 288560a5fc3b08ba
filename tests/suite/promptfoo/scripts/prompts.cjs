module.exports = ({ vars, provider, config }) => [
  { role: "user", content: `${config.greeting} ${vars.name}, says ${provider.label}` },
];
