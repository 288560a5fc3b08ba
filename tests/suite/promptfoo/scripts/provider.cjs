module.exports = class Shop {
  constructor({ id, config }) {
    this.id = () => id;
    this.config = config;
  }

  callApi(said, { vars, prompt }) {
    const told = [this.config.shop.name, vars.topic, prompt.config.tone, prompt.raw];
    return Promise.resolve({ output: { said, told }, tokenUsage: { prompt: 3, completion: 2 }, cost: 0.25 });
  }
};
