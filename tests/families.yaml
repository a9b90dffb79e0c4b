# What has been checked for each family of text models. docs/models.md is generated from it.
#   tiny: its key in tests/support/tiny_models.py or tiny_vision.py. The engine's tests take their lists from here.
#   template, config: the publisher's file passed tests.support.template_check or tests.support.config_check.
#   weights: the real model that the tests run.
- {name: Llama 3, tiny: llama, template: true, config: true}
- {name: SmolLM2, tiny: llama, weights: "SmolLM2-135M-Instruct, and 1.7B with tools"}
- {name: Qwen2.5, tiny: qwen2, template: true}
- {name: Qwen3 and Qwen3-Coder, tiny: qwen3, template: true, config: true}
- {name: Qwen3 MoE, tiny: qwen3_moe, template: true, config: true}
- {name: Qwen3.5 and 3.6, tiny: qwen3_5_text, kind: hybrid, template: true, config: true}
- {name: gpt-oss, tiny: gpt_oss, template: true, config: true}
- {name: Gemma 2, tiny: gemma2, template: true}
- {name: Gemma 3, tiny: gemma3_text, template: true}
- {name: Gemma 4, tiny: gemma4_text, template: true, config: true}
- {name: "Mistral, Ministral and Devstral", tiny: mistral, template: true}
- {name: Mixtral, tiny: mixtral, config: true}
- {name: DeepSeek V3 and R1, tiny: deepseek_v3, template: true, config: true}
- {name: DeepSeek V3.2, kind: serial, template: true, config: true}
- {name: Kimi K2, kind: remote, template: true, config: true}
- {name: MiniMax-M2, tiny: minimax_m2, template: true, config: true}
- {name: GLM-4, tiny: glm4}
- {name: GLM-4.5 to 4.7, tiny: glm4_moe, template: true}
- {name: GLM-5, kind: serial, config: true}
- {name: Nemotron 3, tiny: nemotron_h, kind: hybrid, template: true, config: true}
- {name: Granite 4, tiny: granitemoehybrid, kind: hybrid, template: true}
- {name: LFM2 and LFM2.5, tiny: lfm2, kind: hybrid, template: true}
- {name: Phi-3 and Phi-4-mini, tiny: phi3, template: true}
- {name: Mamba, tiny: mamba, kind: hybrid}
- {name: GPT-2, tiny: gpt2, weights: gpt2}
- {name: BLOOM, tiny: bloom, kind: serial}
- {name: SmolVLM, tiny: idefics3, kind: vision, template: true, weights: SmolVLM-256M-Instruct}
- {name: LLaVA, tiny: llava, kind: vision}
- {name: Qwen2.5-VL, tiny: qwen2_5_vl, kind: vision, template: true}
- {name: Qwen3-VL, tiny: qwen3_vl, kind: vision, config: true}
