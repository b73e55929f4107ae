from langchain_core.language_models import BaseChatModel
from langchain_core.messages import AIMessage, convert_to_messages
from langchain_core.outputs import ChatGeneration, ChatResult


def lines(messages):
    return [f"{message.type}: {message.content}" for message in convert_to_messages(messages)]


def drive(entry, earlier, texts, failing_calls):
    """Say each text to a model that numbers its replies, and that raises in the calls listed."""
    prompts, returned = [], []

    class Model(BaseChatModel):
        @property
        def _llm_type(self):
            return "numbering"

        def _generate(self, messages, stop=None, run_manager=None, **kwargs):
            prompts.append(lines(messages))
            if len(prompts) in failing_calls:
                raise ConnectionError("The train is in a tunnel.")
            return ChatResult(generations=[ChatGeneration(message=AIMessage(f"Reply {len(prompts)}"))])

    model, history = Model(), convert_to_messages([tuple(pair) for pair in earlier])
    for text in texts:
        try:
            reply = entry(model, history, text)
        except ConnectionError:
            reply = "(raised ConnectionError)"
        # A message's .text is a subclass of str, which is not plain data.
        returned.append(str(reply) if isinstance(reply, str) else f"({type(reply).__name__}, not a string)")
    return {"returned": returned, "prompts": prompts, "history": lines(history)}
