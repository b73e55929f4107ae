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
    memory = ConversationBufferMemory(input_key="question", return_messages=True)
    return LLMChain(llm=model, prompt=prompt, memory=memory)
