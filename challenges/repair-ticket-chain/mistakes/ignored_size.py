# case: window
# advice: `window_size` is not a setting, so it is ignored and the window stays at 5. The setting is `k`.
from langchain_classic.chains import LLMChain
from langchain_classic.memory import ConversationBufferWindowMemory
from langchain_core.prompts import PromptTemplate


def make_ticket_chain(model, k: int):
    prompt = PromptTemplate.from_template("Tonight: {show}\n{history}\nCustomer: {question}\nClerk:")
    memory = ConversationBufferWindowMemory(
        window_size=k,
        input_key="question",
        human_prefix="Customer",
        ai_prefix="Clerk",
    )
    return LLMChain(llm=model, prompt=prompt, memory=memory)
