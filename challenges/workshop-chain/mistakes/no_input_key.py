# case: first-question
# advice: This chain has two inputs, and the memory will not guess which to save: set `input_key="question"`. If you have, check that `return_messages=True` and that `memory_key` is the placeholder's name.
from langchain_classic.chains import LLMChain
from langchain_classic.memory import ConversationBufferMemory
from langchain_core.prompts import ChatPromptTemplate, MessagesPlaceholder


def make_workshop_chain(model):
    prompt = ChatPromptTemplate.from_messages(
        [
            ("system", "You run the desk at the {branch} branch."),
            MessagesPlaceholder("history"),
            ("human", "{question}"),
        ]
    )
    memory = ConversationBufferMemory(return_messages=True)
    return LLMChain(llm=model, prompt=prompt, memory=memory)
