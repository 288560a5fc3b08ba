export default [{ vars: { topic: "salt" } }];
