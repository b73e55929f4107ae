# case: second-turn
# advice: With `return_messages=True`, a text template gets the `repr` of a list. Leave it off.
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
        return_messages=True,
    )
    return LLMChain(llm=model, prompt=prompt, memory=memory)
