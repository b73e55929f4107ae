from langchain_classic.chains import LLMChain
from langchain_classic.memory import ConversationBufferWindowMemory
from langchain_core.prompts import PromptTemplate


def make_ticket_chain(model, k: int):
    prompt = PromptTemplate.from_template("Tonight: {show}\n{history}\nCustomer: {question}\nClerk:")
    memory = ConversationBufferWindowMemory(
        k=k,
        input_key="question",
        human_prefix="Customer",
        ai_prefix="Clerk",
    )
    return LLMChain(llm=model, prompt=prompt, memory=memory)
