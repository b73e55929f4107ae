# case: second-turn
# advice: The memory is saving the show as the customer's words. `input_key` names the input to read.
from langchain_classic.chains import LLMChain
from langchain_classic.memory import ConversationBufferWindowMemory
from langchain_core.prompts import PromptTemplate


def make_ticket_chain(model, k: int):
    prompt = PromptTemplate.from_template("Tonight: {show}\n{history}\nCustomer: {question}\nClerk:")
    memory = ConversationBufferWindowMemory(
        k=k,
        input_key="show",
        human_prefix="Customer",
        ai_prefix="Clerk",
    )
    return LLMChain(llm=model, prompt=prompt, memory=memory)
