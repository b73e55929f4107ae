# case: second-question
# advice: The history never reaches the model. The template needs a `MessagesPlaceholder`, and not an optional one such as `("placeholder", ...)`, which `LLMChain` leaves empty.
from langchain_classic.chains import LLMChain
from langchain_classic.memory import ConversationBufferMemory
from langchain_core.prompts import ChatPromptTemplate


def make_workshop_chain(model):
    prompt = ChatPromptTemplate.from_messages(
        [
            ("system", "You run the desk at the {branch} branch."),
            ("human", "{question}"),
        ]
    )
    memory = ConversationBufferMemory(input_key="question", return_messages=True)
    return LLMChain(llm=model, prompt=prompt, memory=memory)
